package streaming

import (
	"context"
	"io"

	"keyroute/internal/engine/shuffle"
	"keyroute/internal/engine/tally"
	"keyroute/internal/hadoop/aggregate"
	"keyroute/internal/text/fastbytes"
	"keyroute/internal/text/lines"
)

// Like Hadoop, a map task under -reducer aggregate combines before the shuffle. Each type whose
// result fits in a word is folded in one hash table, as its lines arrive. Other lines are only sorted.

// mapAndAggregate runs a map task of a job with -reducer aggregate, into the shuffle.
func (w *mapWorker) mapAndAggregate(ctx context.Context, t *task) error {
	f := w.newFolding(t)
	defer f.close()
	out := &tinyReverser{out: f, passes: w.run.InputOrder || !f.usesTable}
	if err := t.runMapper(ctx, io.MultiWriter(w.echo, out)); err != nil {
		return err
	}
	if err := out.flush(); err != nil {
		return err
	}
	t.RecordsOut = f.records
	f.isDone = true
	for _, flush := range []func() error{f.table.Flush, w.sorter.Flush, f.doubleSorter.Flush} {
		if err := flush(); err != nil {
			return err
		}
	}
	if err := f.sumDoublesSetAside(ctx); err != nil {
		return err
	}
	return f.run.Flush()
}

// folding is one task's state. It is a writer of blocks of lines, which folds those that it can, and its table's sink.
type folding struct {
	task    *task
	cutter  lines.Cutter
	table   *tally.Table
	batches [len(aggregate.WordFolds)]tally.Batch
	run     *shuffle.RunWriter // takes the results
	others  *collector

	// The doubles that are set aside.
	doubles      *collector
	doubleSorter *shuffle.Sorter
	doubleRuns   *shuffle.Shuffle

	usesTable     bool // it sorts keys as bytes, and not every job does
	hasOverflowed bool
	isDone        bool
	likely        int // the last line's WordFold
	records       int64
	line          []byte
}

func (w *mapWorker) newFolding(t *task) *folding {
	r := w.run
	source, separator, memory := r.splitOfTask[t.Number], r.shuffleSeparator(), r.plan.Resources.TaskMemory()
	w.sorter.Run = w.runs.NewRun(source)
	usesTable := !r.wrapsRecords()
	// Without the table, the sort of the doubles also orders the keys that a comparator ties.
	doubles := shuffle.Config{Partitions: r.job.Reducers, Resident: memory / 8, MergeMemory: memory / 4, Reversed: !usesTable && !r.InputOrder}
	f := &folding{
		task: t, cutter: lines.Cutter{KeyCut: t.mapOutputCut()}, run: w.runs.NewRun(source), usesTable: usesTable,
		others: w.newCollector(t, separator), doubles: w.newCollector(t, separator), doubleSorter: shuffle.NewSorter(memory / 8),
		doubleRuns: shuffle.New(doubles),
	}
	f.table = tally.New(1, memory/4, w.partitionOf, f)
	f.doubleSorter.Run, f.doubles.add = f.doubleRuns.NewRun(0), f.doubleSorter.Add
	for i := range f.batches {
		f.batches[i].Values = make([][]uint64, 1)
	}
	return f
}

func (f *folding) close() {
	f.table.Close()
	f.doubleSorter.Close()
	f.doubleRuns.Close()
}

func (f *folding) Write(block []byte) (int, error) {
	for text := block; len(text) > 0; {
		pairs, rest := f.cutter.Take(text)
		if err := f.take(text, pairs); err != nil {
			return 0, err
		}
		text = rest
	}
	return len(block), nil
}

func (f *folding) take(text []byte, pairs []lines.Pair) (err error) {
	f.records += int64(len(pairs))
	for _, pair := range pairs {
		line := text[pair.Start:pair.End]
		key := line[:pair.Key]
		if f.likely = aggregate.WordFoldOf(key, f.likely); f.likely < 0 {
			err = f.collectorFor(f.likely).addLine(line, len(key))
		} else if value := valueOf(line, len(key), f.cutter.Separator); !f.batch(key, value[:len(value)-1]) {
			err = f.collectorFor(f.likely).addLine(line, len(key))
		}
		if err != nil {
			return err
		}
	}
	for i := range f.batches {
		if err := f.foldBatch(i); err != nil {
			return err
		}
	}
	return nil
}

func isDouble(fold int) bool {
	return fold >= 0 && aggregate.WordFolds[fold].Type == aggregate.DoubleValueSum
}

// collectorFor returns where a line goes that the table does not take.
func (f *folding) collectorFor(fold int) *collector {
	// A comparator may tie any key with a double's. To keep their order, all lines then follow the first double.
	followsDouble := !f.usesTable && f.doubles.records > 0
	if isDouble(fold) || followsDouble {
		return f.doubles
	}
	return f.others
}

// batch adds a line of the likely type to its batch, if the table can take it.
func (f *folding) batch(key, value []byte) bool {
	if !f.usesTable || f.hasOverflowed && isDouble(f.likely) {
		return false
	}
	word, ok := aggregate.WordFolds[f.likely].Parse(value)
	if ok {
		b := &f.batches[f.likely]
		b.Texts, b.Values[0] = append(b.Texts, key), append(b.Values[0], word)
	}
	return ok
}

func (f *folding) foldBatch(fold int) (err error) {
	b := &f.batches[fold]
	defer func() { b.Texts, b.Values[0] = b.Texts[:0], b.Values[0][:0] }()
	if !isDouble(fold) {
		return f.table.Fold(b, aggregate.WordFolds[fold].Fold)
	}
	if err := f.table.MakeSpace(b); err != nil {
		return err
	}
	if f.hasOverflowed {
		return f.Add(0, b)
	}
	return f.table.Fold(b, aggregate.WordFolds[fold].Fold)
}

// Add takes results from the table.
func (f *folding) Add(partition int, rows *tally.Batch) (err error) {
	f.hasOverflowed = f.hasOverflowed || !f.isDone
	fold := -1
	for row, key := range rows.Texts {
		fold = aggregate.WordFoldOf(key, fold)
		f.line = append(fastbytes.Append(f.line[:0], key), f.others.separator...)
		f.line = append(aggregate.WordFolds[fold].Append(f.line, rows.Values[0][row]), '\n')
		if f.hasOverflowed && isDouble(fold) {
			err = f.doubleSorter.Add(f.doubles.partitionOf(key), f.line, len(key))
		} else {
			err = f.run.Add(partition, f.line, len(key))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Flush ends a run of the table's results.
func (f *folding) Flush() error { return f.run.Flush() }
