// Package engine runs a job on one machine: splits, map tasks, the shuffle,
// reduce tasks, part files. What a task does, in a child process or in Go, is up to the job.
package engine

import (
	"context"
	"io"
	"iter"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"keyroute/internal/output"
	"keyroute/internal/shuffle"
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

// Mapper runs the map tasks of one worker, one after another.
type Mapper interface {
	Map(ctx context.Context, task int) error
	// Flush follows the worker's last task, if all went well.
	Flush() error
	Close()
}

// Job says what the tasks do.
type Job struct {
	Resources
	Layout
	Maps, Reducers int

	NewMapper func(*shuffle.Shuffle) Mapper
	Reduce    func(ctx context.Context, partition int, in *shuffle.Merge, out io.Writer) error

	// Divisible says that Reduce treats each key by itself. Then a partition is
	// reduced a range of keys at a time, by all workers at once.
	Divisible bool

	Progress *Progress
}

// Progress counts work in bytes, for a display to read while the job runs.
type Progress struct {
	Mapped               atomic.Int64 // added to by the job's mappers
	Reduced, ReduceTotal atomic.Int64
}

// Result describes a finished job.
type Result struct {
	Records []int64 // by partition
	Spilled int64   // bytes
}

// Run runs the job into folder. The first task to fail stops the others, and its error is returned.
func (j *Job) Run(ctx context.Context, folder *output.Folder) (Result, error) {
	runs := j.NewShuffle()
	defer runs.Close()
	err := j.MapAll(ctx, runs)
	if err == nil {
		err = j.ReduceAll(ctx, runs, folder)
	}
	return Result{runs.Records(), runs.Spilled()}, err
}

// NewShuffle returns the job's shuffle, for a caller that runs the phases itself.
func (j *Job) NewShuffle() *shuffle.Shuffle {
	return shuffle.New(shuffle.Config{Partitions: j.Reducers, Resident: j.Memory / 2, MergeMemory: j.TaskMemory() / 2})
}

// MapAll runs the map tasks.
func (j *Job) MapAll(ctx context.Context, runs *shuffle.Shuffle) error {
	return j.share(ctx, j.Maps, func(ctx context.Context, tasks iter.Seq[int]) error {
		mapper := j.NewMapper(runs)
		defer mapper.Close()
		for task := range tasks {
			if err := mapper.Map(ctx, task); err != nil {
				return err
			}
		}
		if ctx.Err() != nil {
			return nil
		}
		return mapper.Flush()
	})
}

// MapOnly runs a job without reducers: each map task writes a part file.
func (j *Job) MapOnly(ctx context.Context, folder *output.Folder, run func(ctx context.Context, task int, out io.Writer) error) error {
	return j.Each(ctx, j.Maps, func(ctx context.Context, task int) error {
		part := j.newPart(folder, task)
		return part.finish(run(ctx, task, part))
	})
}

// share starts the workers, and deals them the tasks from 0 to n in order.
func (r Resources) share(ctx context.Context, n int, work func(context.Context, iter.Seq[int]) error) error {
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
	return r.share(ctx, n, func(ctx context.Context, tasks iter.Seq[int]) error {
		for task := range tasks {
			if err := run(ctx, task); err != nil {
				return err
			}
		}
		return nil
	})
}
