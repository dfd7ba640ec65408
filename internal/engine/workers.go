package engine

import (
	"context"
	"iter"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Resources is what a job may use.
type Resources struct {
	Memory  int // bytes
	Workers int
}

// minTaskMemory keeps many workers from dividing the memory into uselessly small shares.
const minTaskMemory = 4 << 10

// Running returns how many tasks run at once.
func (r Resources) Running() int { return max(min(r.Workers, r.Memory/2/minTaskMemory), 1) }

// TaskMemory is what one running task may use. Half of the memory holds sorted
// runs, and the workers share the other half.
func (r Resources) TaskMemory() int { return r.Memory / 2 / r.Running() }

// Share runs the tasks from 0 to n for workers that keep state between tasks. It calls work
// once for each worker, and the workers take the tasks in order. The first error stops them all.
func (r Resources) Share(ctx context.Context, n int, work func(context.Context, iter.Seq[int]) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	var next atomic.Int64
	tasks := func(yield func(int) bool) {
		for groupCtx.Err() == nil {
			if task := int(next.Add(1) - 1); task >= n || !yield(task) {
				return
			}
		}
	}
	for range min(r.Running(), n) {
		group.Go(func() error { return work(groupCtx, tasks) })
	}
	err := group.Wait()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Each runs n tasks on the workers, and stops at the first that fails.
func (r Resources) Each(ctx context.Context, n int, run func(ctx context.Context, task int) error) error {
	return r.Share(ctx, n, func(ctx context.Context, tasks iter.Seq[int]) error {
		for task := range tasks {
			if err := run(ctx, task); err != nil {
				return err
			}
		}
		return nil
	})
}
