package traffic

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"keyroute/internal/hadoop/partition"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/hadoop/route"
	"keyroute/internal/routing/rules"
	"keyroute/internal/traffic/rows"
)

// routing is how mapper's lines get to their reducers.
type routing struct {
	partitionOf partition.Func
	fields      []string // route fields by partition, each with its tab; nil if lines have none
	// hashed is set if packed lines must go where the job's own partitioner would send their keys.
	hashed *partition.Scheme
}

var noRouting = routing{partitionOf: partition.Hash(1)}

// RulesPartitioner returns the partitioner that matches rules against the first part of a key.
func RulesPartitioner(r *rules.Rules, reducers int, o *rows.Options) (partition.Func, error) {
	partitionOf, err := r.For(reducers)
	if err != nil || !o.IsCompound() {
		return partitionOf, err
	}
	return func(key []byte) int { return partitionOf(rows.FirstPart(key)) }, nil
}

// newRouting prepares the route fields for the job that this process is in, or
// for a pipe, and fails if that job would send keys to the wrong reducers.
func (m *Mapper) newRouting() (routing, error) {
	byGroup := m.Options.ByGroup != nil
	if property.Task(property.Reducers) == "" {
		if m.Rules == nil || byGroup {
			return noRouting, nil
		}
		return m.routeByRules(len(m.Rules.Groups))
	}
	scheme, err := partition.SchemeOf(property.Task)
	isForeign := errors.As(err, new(partition.ForeignClassError))
	switch {
	case err != nil && !isForeign:
		return routing{}, err
	case scheme.Reducers <= 1:
		return noRouting, nil
	case m.Rules == nil:
		return m.routeByJob(scheme, isForeign)
	case byGroup:
		return routeToFirst(scheme, isForeign)
	}
	r, err := m.routeByRules(scheme.Reducers)
	if err == nil && (isForeign || !r.arrives(scheme)) {
		err = misrouted(scheme.Reducers)
	}
	return r, err
}

func (m *Mapper) routeByRules(reducers int) (r routing, err error) {
	r.partitionOf, err = RulesPartitioner(m.Rules, reducers, &m.Options)
	for group := range min(len(m.Rules.Groups), reducers) {
		r.fields = append(r.fields, route.Field(group, reducers)+"\t")
	}
	return r, err
}

// routeByJob leaves each key to the job's own partitioner.
func (m *Mapper) routeByJob(scheme partition.Scheme, isForeign bool) (routing, error) {
	switch {
	case isForeign && m.Pack:
		return routing{}, errCannotPack
	case !isForeign && !keepsKeysWhole(scheme):
		return routing{}, fmt.Errorf("this job would send one key to several reducers, because its keys include values: drop -D %s, or give mapper --rules", property.MapKeyFields)
	case m.Pack:
		return routing{partitionOf: scheme.Func(), hashed: &scheme}, nil
	}
	return noRouting, nil
}

// routeToFirst sends every line to the first reducer, so that the groups make one table.
func routeToFirst(scheme partition.Scheme, isForeign bool) (routing, error) {
	r := routing{partitionOf: partition.Hash(1), fields: []string{route.Field(0, scheme.Reducers) + "\t"}}
	if isForeign || !r.arrives(scheme) {
		return r, fmt.Errorf("--by-group writes one table, but this job has %d reducers: pass -D %s=1", scheme.Reducers, property.Reducers)
	}
	return r, nil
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
		if name, value, _ := strings.Cut(options[i], "="); property.Task(name) != value {
			missing = append(missing, "-D", options[i])
		}
	}
	for _, name := range []string{property.MapOutputSeparator, property.KeyFieldSeparator, property.PartitionFields} {
		if value := property.Task(name); value != "" && value != "\t" {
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
