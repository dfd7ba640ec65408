package traffic

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"keyroute/internal/hadoop/partition"
	"keyroute/internal/hadoop/taskenv"
	"keyroute/internal/routing/route"
	"keyroute/internal/routing/rules"
)

// routing is what mapper puts before each key.
type routing struct {
	partitionOf partition.Func
	fields      []string // by partition, each with its tab
}

var noRouting = routing{partition.Hash(1), []string{""}}

// newRouting prepares the route fields for the job that this process is in, or
// for a pipe, and fails if that job would send keys to the wrong reducers.
func newRouting(rules *rules.Rules) (routing, error) {
	if taskenv.Property(partition.ReducersProperty) == "" {
		if rules == nil {
			return noRouting, nil
		}
		return routeBy(rules, len(rules.Groups))
	}
	scheme, err := partition.SchemeOf(taskenv.Property)
	foreign := errors.As(err, new(partition.ForeignClassError))
	switch {
	case err != nil && !foreign:
		return routing{}, err
	case scheme.Reducers <= 1, rules == nil && foreign:
		return noRouting, nil
	case rules == nil:
		if !keepsKeysWhole(scheme) {
			return routing{}, fmt.Errorf("this job would send one key to several reducers, because its keys include values: drop -D %s, or give mapper --rules", partition.KeyFieldsProperty)
		}
		return noRouting, nil
	}
	r, err := routeBy(rules, scheme.Reducers)
	if err == nil && (foreign || !r.arrives(scheme)) {
		err = misrouted(scheme.Reducers)
	}
	return r, err
}

func routeBy(rules *rules.Rules, reducers int) (r routing, err error) {
	r.partitionOf, err = rules.For(reducers)
	for group := range min(len(rules.Groups), reducers) {
		r.fields = append(r.fields, route.Field(group, reducers)+"\t")
	}
	return r, err
}

// Rather than list the properties that are right, the checks below send some
// lines through the job's own partitioner and see where they land.
const probes = 16

func probe(scheme partition.Scheme, route string, phone, value int) (key []byte) {
	line := fmt.Appendf(nil, "%s%d\t%d\t%d", route, 13_000_000_007+phone*123_456_789, value*value, value)
	return line[:scheme.Cut.KeyLength(line)]
}

func keepsKeysWhole(scheme partition.Scheme) bool {
	partitionOf := scheme.Func()
	for i := range probes {
		if partitionOf(probe(scheme, "", 0, i)) != partitionOf(probe(scheme, "", 0, 0)) {
			return false
		}
	}
	return true
}

// arrives reports whether every line reaches its group's reducer, sorted by its key.
func (r routing) arrives(scheme partition.Scheme) bool {
	partitionOf := scheme.Func()
	for i := range max(len(r.fields), probes) {
		group := i % len(r.fields)
		key := probe(scheme, r.fields[group], i, i)
		if partitionOf(key) != group || bytes.IndexByte(key, '\t') < 0 {
			return false
		}
	}
	return true
}

func misrouted(reducers int) error {
	options := route.Options(reducers)
	var missing, harmful []string
	for i := 1; i < len(options); i += 2 {
		if name, value, _ := strings.Cut(options[i], "="); taskenv.Property(name) != value {
			missing = append(missing, "-D", options[i])
		}
	}
	for _, name := range []string{partition.KeySeparatorProperty, partition.SeparatorProperty, partition.LeadingProperty} {
		if value := taskenv.Property(name); value != "" && value != "\t" {
			harmful = append(harmful, name)
		}
	}
	message := "this job would not send each group of --rules to its own reducer"
	if missing != nil {
		message += "\nput these before -input (partitioner flags prints them): " + strings.Join(missing, " ")
	}
	if harmful != nil {
		message += "\nleave unset: " + strings.Join(harmful, ", ")
	}
	return errors.New(message)
}
