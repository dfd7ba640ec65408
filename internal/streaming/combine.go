package streaming

import (
	"context"
	"io"
	"slices"

	"keyroute/internal/engine/shuffle"
	"keyroute/internal/streaming/child"
)

// Hadoop combines each spill. Here the combiner sees a task's whole output, one
// partition at a time, so that the result does not depend on -memory.

// mapAndCombine runs a map task, and passes its output through the combiner into the shuffle.
func (w *mapWorker) mapAndCombine(ctx context.Context, t *task) error {
	sorted := w.run.newCombinerInput()
	defer sorted.Close()
	if err := w.mapAndSort(ctx, t, sorted, t.job.ReduceSeparator); err != nil {
		return err
	}
	for range w.run.CombinerPasses - 1 {
		combined := w.run.newCombinerInput()
		defer combined.Close()
		if err := t.combine(ctx, sorted, combined, t.job.ReduceSeparator, io.Discard); err != nil {
			return err
		}
		sorted = combined
	}
	return t.combine(ctx, sorted, w.runs, w.run.shuffleSeparator(), t.localDisk())
}

func (r *run) newCombinerInput() *shuffle.Shuffle {
	quarter := r.plan.Resources.TaskMemory() / 4
	return shuffle.New(shuffle.Config{Partitions: r.job.Reducers, Resident: quarter, MergeMemory: quarter, Reversed: !r.InputOrder})
}

// combine runs the combiner on each partition of from that has records. Its output goes
// to the same partition of to, unsorted, with separator between each key and value. disk gets a copy.
func (t *task) combine(ctx context.Context, from, to *shuffle.Shuffle, separator string, disk io.Writer) error {
	selections := []selection{allValues}
	if t.run.CombinesUnevenly {
		selections = []selection{firstValues, laterValues}
	}
	left := slices.Clone(from.Records())
	for _, selected := range selections {
		writer := to.NewRun(t.run.splitOfTask[t.Number])
		for partition, records := range left {
			if records == 0 {
				continue
			}
			out := t.newCollector(t.job.ReduceCut, separator, func([]byte) int { return partition }, writer.Add)
			err := from.Read(ctx, partition, nil, func(merge *shuffle.Merge) error {
				in := t.run.newRecordReader(merge)
				in.selected = selected
				err := t.runCombiner(ctx, in, records, io.MultiWriter(disk, out))
				left[partition] -= in.grouper.Groups
				return err
			})
			if err != nil {
				return err
			}
			t.run.count("Combine input records", records)
			t.run.count("Combine output records", out.records)
		}
		if err := writer.Flush(); err != nil {
			return err
		}
	}
	return nil
}

func (t *task) runCombiner(ctx context.Context, in *recordReader, records int64, out io.Writer) error {
	watchInput, watchOutput := io.Discard, io.Discard
	if tap := t.run.taps.Combiner; tap != nil {
		watchInput, watchOutput = tap(records)
	}
	feed := func(_ context.Context, stdin child.Stdin) error {
		return in.writeLines(io.MultiWriter(watchInput, stdin))
	}
	return t.runCommand(ctx, t.job.Combiner, feed, io.MultiWriter(watchOutput, out))
}
