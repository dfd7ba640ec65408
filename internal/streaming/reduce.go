package streaming

import (
	"cmp"
	"context"
	"io"

	"keyroute/internal/engine/record"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/streaming/child"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// reduce runs a reduce task, from the sorted records of its partition into its part file.
func (r *run) reduce(ctx context.Context, number int, merge *shuffle.Merge, part io.Writer) error {
	t := r.newTask(record.Reduce, number)
	t.IsRange = merge.Slice().IsRange()
	return t.do(ctx, func() error { return t.reduce(ctx, merge, part) })
}

func (t *task) reduce(ctx context.Context, merge *shuffle.Merge, part io.Writer) error {
	r := t.run
	kept, err := t.createKept("in")
	if err != nil {
		return err
	}
	in := r.newRecordReader(merge)
	in.heavy = newHeavyKeys(r.job)
	in.heavy.keyRange = merge.Slice().From
	copies := io.MultiWriter(t.localDisk(), kept)
	var written int64
	switch {
	case r.job.Aggregate:
		written, err = t.aggregate(in, copies, part)
	case r.job.Reducer == nil:
		err = in.writeLines(io.MultiWriter(copies, part))
		written = in.records
	default:
		written, err = t.runReducer(ctx, in, copies, part)
	}
	in.endGroup()
	t.RecordsIn, t.RecordsOut, t.HeavyKeys = in.records, written, in.heavy.list()
	r.count("Reduce input groups", in.grouper.Groups)
	r.count("Reduce input records", in.records)
	r.count("Reduce output records", written)
	return cmp.Or(err, kept.Close())
}

// runReducer runs the reducer command, and returns how many records it wrote. kept gets a copy of its input.
func (t *task) runReducer(ctx context.Context, in *recordReader, kept, part io.Writer) (written int64, err error) {
	feed := func(_ context.Context, stdin child.Stdin) error {
		if t.run.plan.bypassesWrapper {
			return in.writeLines(io.MultiWriter(kept, &unrouter{out: stdin}))
		}
		return in.writeLines(io.MultiWriter(kept, stdin))
	}
	if in.merge.Empty() {
		// Hadoop starts this reducer and minds its exit status, but drops its output and counters.
		t.counters = &counter.Set{}
		var dropped firstLine
		err := t.runCommand(ctx, t.job.Reducer, feed, &dropped)
		if dropped != "" {
			t.run.meter.find(droppedOutput, "%s had no input, so Hadoop drops what it wrote: %s", t, dropped)
		}
		return 0, err
	}
	out := newJoiner(part, t.job.ReduceCut, t.job.OutputSeparator)
	err = t.runCommand(ctx, t.job.Reducer, feed, out)
	return out.records, err
}

// firstLine is a writer of blocks of lines, which keeps the first line, quoted.
type firstLine string

func (f *firstLine) Write(block []byte) (int, error) {
	if *f == "" {
		line, _ := lines.CutRaw(block)
		*f = firstLine(quote.Excerpt(line))
	}
	return len(block), nil
}
