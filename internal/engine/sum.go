package engine

import (
	"context"
	"iter"

	"keyroute/internal/engine/shuffle"
	"keyroute/internal/engine/tally"
	"keyroute/internal/hadoop/partition"
)

// Sum is a map phase that adds up rows by key, where another job would sort every record.
// The reduce tasks get the sums through tally.Read.
type Sum struct {
	Resources
	Tasks       int
	Width       int // values in a row
	PartitionOf partition.Func

	// Work is called once for each worker. It runs the worker's tasks, and passes their rows to add.
	Work func(ctx context.Context, tasks iter.Seq[int], add func(*tally.Batch) error) error
}

// Map is a Job's Map.
func (s Sum) Map(ctx context.Context, runs *shuffle.Shuffle) error {
	table := tally.NewShared(runs, s.Running(), s.Width, s.Running()*s.TaskMemory(), s.PartitionOf)
	defer table.Close()
	err := s.Share(ctx, s.Tasks, func(ctx context.Context, tasks iter.Seq[int]) error {
		worker := table.NewWorker()
		defer worker.Close()
		if err := s.Work(ctx, tasks, worker.Add); err != nil || ctx.Err() != nil {
			return err
		}
		return worker.Flush()
	})
	if err != nil {
		return err
	}
	return s.Each(ctx, table.Shards(), func(_ context.Context, shard int) error { return table.Flush(shard) })
}
