package streaming

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"

	"keyroute/internal/engine/shuffle"
	"keyroute/internal/hadoop/aggregate"
	"keyroute/internal/hadoop/counter"
)

func (r *run) reduce(ctx context.Context, number int, in *shuffle.Merge, out io.Writer) (err error) {
	t := &task{run: r, number: number, counters: r.counters}
	pairs := r.newPairReader(in)
	var written int64
	switch source := t.kept("in", pairs.blocks); {
	case r.Aggregate:
		written, err = t.aggregate(pairs, out)
	case r.Reducer == nil:
		err = source(writeTo(out))
		written = pairs.records
	case in.Empty():
		// Hadoop starts this reducer and minds its exit status, but drops all that it says.
		t.counters = &counter.Set{}
		err = t.pipe(ctx, r.Reducer, source.feed)(writeTo(io.Discard))
	default:
		j := newJoiner(r.ReduceCut, r.OutputSeparator)
		err = j.rejoin(t.pipe(ctx, r.Reducer, source.feed))(writeTo(out))
		written = j.count
	}
	r.count("Reduce input groups", pairs.groups)
	r.count("Reduce input records", pairs.records)
	r.count("Reduce output records", written)
	return err
}

func (t *task) aggregate(pairs *pairReader, out io.Writer) (written int64, err error) {
	buffered := bufio.NewWriterSize(out, 64<<10)
	var key []byte
	var current *aggregate.Aggregator
	report := func() {
		if current != nil {
			fmt.Fprintf(buffered, "%s%s%s\n", current.Name, t.OutputSeparator, current.Report())
			pairs.groups++
		}
	}
	err = t.kept("in", func(use func([]byte) error) error {
		for pairs.Next() {
			line, keyLength := pairs.line()
			var err error
			if pairs.records++; current == nil || !bytes.Equal(key, line[:keyLength]) {
				report()
				key = append(key[:0], line[:keyLength]...)
				if current, err = aggregate.New(key); err != nil {
					return fmt.Errorf("%s: aggregate: %w", t, err)
				}
			}
			if err = current.Add(line[keyLength+len(t.finalSeparator()) : len(line)-1]); err != nil {
				return fmt.Errorf("%s: aggregate: key %q: %w", t, key, err)
			}
			if err = use(line); err != nil {
				return err
			}
		}
		return pairs.Err()
	})(func([]byte) error { return nil })
	if err != nil {
		return 0, err
	}
	report()
	return pairs.groups, buffered.Flush()
}
