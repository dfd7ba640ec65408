package streaming

import (
	"cmp"
	"context"
	"io"
	"iter"
	"strconv"

	"keyroute/internal/engine/shuffle"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/text/lines"
)

// runMapper maps the task's split, and writes the output to out in blocks of lines.
func (t *task) runMapper(ctx context.Context, out io.Writer) error {
	kept, err := t.createKept("out")
	if err != nil {
		return err
	}
	out = io.MultiWriter(kept, out)
	if t.job.Mapper == nil {
		err = t.mapIdentity(ctx, out)
	} else {
		err = t.runCommand(ctx, t.job.Mapper, t.feedMapper, out)
		// The mapper reads the file's own pages, and may do so after the split is closed.
		err = cmp.Or(t.split.CheckUnchanged(), err)
	}
	return cmp.Or(err, kept.Close())
}

// mapOnly runs a map task of a job without reducers, into its part file.
func (r *run) mapOnly(ctx context.Context, number int, part io.Writer) error {
	t := r.newMapTask(number)
	out := newJoiner(part, t.mapOutputCut(), r.job.OutputSeparator)
	return t.do(ctx, func() error {
		err := t.runMapper(ctx, out)
		t.RecordsOut = out.records
		return err
	})
}

// mapAll runs the map tasks of a job that has reducers, into the shuffle.
func (r *run) mapAll(ctx context.Context, runs *shuffle.Shuffle) error {
	return r.plan.Resources.Share(ctx, len(r.Splits), func(ctx context.Context, tasks iter.Seq[int]) error {
		worker := r.newMapWorker(runs)
		defer worker.close()
		for number := range tasks {
			if err := worker.runTask(ctx, r.newMapTask(number)); err != nil {
				return err
			}
		}
		return nil
	})
}

// mapWorker runs map tasks one after another, with one sort buffer.
type mapWorker struct {
	run         *run
	runs        *shuffle.Shuffle
	sorter      *shuffle.Sorter
	cutter      lines.Cutter // kept for its buffers
	partitionOf partition.Func
	echo        io.Writer // gets a copy of each mapper's output
}

func (r *run) newMapWorker(runs *shuffle.Shuffle) *mapWorker {
	memory := r.plan.Resources.TaskMemory()
	if r.job.Aggregate {
		memory /= 4 // the rest is for the table and the doubles
	} else if r.CombinerPasses > 0 {
		memory /= 2 // the other half holds the combiner's input
	}
	return &mapWorker{run: r, runs: runs, sorter: shuffle.NewSorter(memory), partitionOf: r.partitioner(), echo: io.Discard}
}

func (w *mapWorker) close() { w.sorter.Close() }

// partitioner returns the function that gives a key its reducer.
func (r *run) partitioner() partition.Func {
	if !r.offsetKeys() || r.job.Fields != nil {
		return r.job.Scheme.Func() //nolint:staticcheck // job.Func() would not say what it is
	}
	return func(key []byte) int {
		offset, _ := strconv.ParseInt(string(key), 10, 64)
		return partition.Offset(offset, r.job.Reducers)
	}
}

// runTask runs a map task, and its combiner if there is one, into the shuffle.
func (w *mapWorker) runTask(ctx context.Context, t *task) error {
	return t.do(ctx, func() error {
		switch {
		case t.job.Aggregate:
			return w.mapAndAggregate(ctx, t)
		case t.job.PartitionCommand != nil:
			return w.mapAndAskPartitions(ctx, t)
		case w.run.CombinerPasses > 0:
			return w.mapAndCombine(ctx, t)
		}
		return w.mapAndSort(ctx, t, w.runs, w.run.shuffleSeparator())
	})
}

// mapAndSort sorts the mapper's output into runs, with separator between each key and value.
func (w *mapWorker) mapAndSort(ctx context.Context, t *task, runs *shuffle.Shuffle, separator string) error {
	w.sorter.Run = runs.NewRun(w.run.splitOfTask[t.Number])
	out := w.newCollector(t, separator)
	out.cutter = w.cutter
	defer func() { w.cutter = out.cutter }()
	out.cutter.KeyCut = t.mapOutputCut()
	disk := io.Discard
	if runs == w.runs { // else Hadoop stores only the combiner's output
		disk = t.localDisk()
	}
	if err := t.runMapper(ctx, io.MultiWriter(disk, w.echo, out)); err != nil {
		return err
	}
	t.RecordsOut = out.records
	return w.sorter.Flush()
}

// newCollector returns the writer that adds a task's output to the sorter.
func (w *mapWorker) newCollector(t *task, separator string) *collector {
	return t.newCollector(t.mapOutputCut(), separator, w.partitionOf, w.sorter.Add)
}

// shuffleSeparator joins key and value in the records that reduce tasks read.
func (r *run) shuffleSeparator() string {
	if r.job.Reducer == nil {
		return r.job.OutputSeparator
	}
	return r.job.ReduceSeparator
}
