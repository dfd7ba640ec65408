// Package wrapper is the filters that stand around a job's commands: Route puts a route before
// each line of a mapper, Unroute takes it off for a reducer, and Write stores lines by name.
//
// They pass on each block as soon as they have read it, since Hadoop ends a task
// that stays silent for long.
package wrapper

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"

	"keyroute/internal/hadoop/partition"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/hadoop/route"
	"keyroute/internal/process"
	"keyroute/internal/routing/rules"
	"keyroute/internal/text/fastbytes"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// Route glues a route to the front of each line.
type Route struct {
	Reducers int
	// KeyFields, if it is set, is how many fields PartitionOf is given.
	KeyFields int
	// PartitionOf is given a line's first field. If it is nil, that field is the partition's number, and is removed.
	PartitionOf partition.Func
	// Rules, if PartitionOf comes from some, may find a mistake in themselves by the keys.
	Rules *rules.Rules

	Separator      string // ends the first field
	FieldSeparator string // if set, ends it sooner
	Avoid          string // if set, one more separator that no route may hold

	prefixes [][8]byte // by partition; a whole word is quicker to copy than six bytes
	cutter   lines.Cutter
	buffer   []byte
}

// Prepare must be called before Copy.
func (r *Route) Prepare() error {
	separators := slices.DeleteFunc([]string{r.Separator, r.FieldSeparator, r.Avoid}, func(s string) bool { return s == "" })
	prefixes, err := route.Prefixes(r.Reducers, separators)
	r.prefixes = make([][8]byte, len(prefixes))
	for p, prefix := range prefixes {
		copy(r.prefixes[p][:], prefix)
	}
	r.cutter.KeyCut = lines.KeyCut{Separator: r.Separator, Fields: r.KeyFields}
	return err
}

// CheckJob fails in a task whose job would not follow the routes. A cluster's
// own settings can override those of the command line.
func (r *Route) CheckJob() error {
	if property.Task(property.TaskID) == "" || property.Task.Count(property.Reducers) <= 1 && !property.MayBeCut(property.Reducers) {
		return nil // with one reducer or none, no line can go astray
	}
	for _, need := range [][2]string{
		{property.Reducers, strconv.Itoa(r.Reducers)},
		{property.Partitioner, partition.KeyFieldClass},
		{property.PartitionOptions, route.PrefixRange},
		{property.PartitionFields, ""},
	} {
		if value := property.Task(need[0]); value != property.Truncate(need[1], property.TaskLimit()) {
			return fmt.Errorf("this job would not follow the routes, since %s is %q and not %q: start it with partitioner run", need[0], value, need[1])
		}
	}
	return nil
}

// Copy writes the lines of in to out, each after its route.
func (r *Route) Copy(out io.Writer, in io.Reader) error {
	return filter(out, in, r.routeBlock)
}

func (r *Route) routeBlock(block []byte) (routed []byte, err error) {
	routed = r.buffer[:0]
	for len(block) > 0 {
		pairs, rest := r.cutter.Take(block)
		routed = slices.Grow(routed, len(block)-len(rest)+route.Length*len(pairs)+fastbytes.Short)
		for _, pair := range pairs {
			line := block[pair.Start:pair.End]
			var target int
			if r.PartitionOf != nil {
				target = r.PartitionOf(r.firstField(line[:pair.Key]))
			} else if target, line, err = r.cutNumber(line, int(pair.Key)); err != nil {
				return nil, err
			}
			end := len(routed)
			*(*[8]byte)(routed[end : end+8]) = r.prefixes[target]
			routed = fastbytes.Append(routed[:end+route.Length], line)
		}
		block = rest
	}
	r.buffer = routed
	return routed, r.Rules.Err()
}

func (r *Route) firstField(field []byte) []byte {
	if r.FieldSeparator != "" && r.KeyFields == 0 {
		field, _, _ = bytes.Cut(field, []byte(r.FieldSeparator))
	}
	return field
}

// cutNumber reads the partition in the first length bytes of a line, and returns what follows its separator.
func (r *Route) cutNumber(line []byte, length int) (target int, rest []byte, err error) {
	valid := length > 0 && line[length] != '\n'
	for _, c := range line[:length] {
		target = min(10*target+int(c-'0'), r.Reducers)
		valid = valid && c-'0' <= 9
	}
	if !valid || target == r.Reducers {
		return 0, nil, fmt.Errorf("the line %s does not start with a partition from 0 to %d and then %q",
			quote.Excerpt(line[:len(line)-1]), r.Reducers-1, r.Separator)
	}
	return target, line[length+len(r.Separator):], nil
}

// filter writes what change makes of each block of in.
func filter(out io.Writer, in io.Reader, change func(block []byte) ([]byte, error)) error {
	return lines.Each(in, func(block []byte) error {
		if err := process.CheckInput(block); err != nil {
			return err
		}
		changed, err := change(block)
		if err == nil {
			_, err = out.Write(changed)
		}
		return err
	})
}

// Unroute writes the lines of in to out, each without its route.
func Unroute(out io.Writer, in io.Reader) error {
	return filter(out, in, new(route.Stripper).Strip)
}
