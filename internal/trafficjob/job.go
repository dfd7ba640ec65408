// Package trafficjob runs the traffic job on the engine, in one process.
package trafficjob

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"keyroute/internal/engine"
	"keyroute/internal/input"
	"keyroute/internal/output"
	"keyroute/internal/partition"
	"keyroute/internal/shuffle"
	"keyroute/internal/tally"
	"keyroute/internal/traffic"
)

// Job is a run of localrun traffic.
type Job struct {
	engine.Resources
	Layout   traffic.Layout
	Format   traffic.Format
	Files    []input.File
	Rules    *partition.Rules // nil for HashPartitioner
	Reducers int              // 0 for one per group
	Progress engine.Progress

	// Run fills these in.
	Counts traffic.Counts
	Parts  []Part

	splits      []input.Split
	scanned     []bool // by split
	sums        *tally.Shared
	partitionOf partition.Func
	mu          sync.Mutex
}

// Part describes a part file.
type Part struct {
	Keys, Bytes atomic.Int64
}

// Run runs the job into folder.
func (j *Job) Run(ctx context.Context, folder *output.Folder) error {
	if err := j.plan(ctx); err != nil {
		return err
	}
	j.Parts, j.scanned = make([]Part, j.Reducers), make([]bool, len(j.splits))
	err := j.runPhases(ctx, folder)
	rows := j.Counts.Shown
	if bad := (*traffic.BadRow)(nil); errors.As(err, &bad) {
		bad = j.firstBadRow(ctx, bad)
		rows, err = []*traffic.BadRow{bad}, bad
	}
	j.locate(ctx, rows)
	if err != nil {
		return err
	}
	return j.Counts.CheckUsable(0)
}

func (j *Job) runPhases(ctx context.Context, folder *output.Folder) error {
	job := engine.Job{
		Resources: j.Resources, Maps: len(j.splits), Reducers: j.Reducers, Progress: &j.Progress,
		NewMapper: j.newMapper, Reduce: j.reduce, Divisible: !j.Format.Ranked(),
	}
	runs := job.NewShuffle()
	defer runs.Close()
	j.sums = tally.NewShared(j.Running(), j.Layout.Width(), j.Running()*j.TaskMemory(), j.partitionOf, func() tally.Sink { return runSink{runs.NewRun(0)} })
	defer j.sums.Close()
	if err := job.MapAll(ctx, runs); err != nil {
		return err
	}
	if err := j.Each(ctx, j.sums.Shards(), func(_ context.Context, shard int) error { return j.sums.Flush(shard) }); err != nil {
		return err
	}
	return job.ReduceAll(ctx, runs, folder)
}

// firstBadRow finishes the earlier splits that a bad row interrupted, so that which
// row is reported does not depend on the number of workers.
func (j *Job) firstBadRow(ctx context.Context, found *traffic.BadRow) *traffic.BadRow {
	scanner := traffic.NewScanner(&j.Layout, func(*tally.Batch) error { return nil })
	for task := range found.Split {
		if earlier := (*traffic.BadRow)(nil); !j.scanned[task] && !j.splits[task].Stream && errors.As(j.scan(ctx, task, scanner), &earlier) {
			return earlier
		}
	}
	return found
}

// locate numbers rows from the start of their files. Only bad rows need that, so
// the lines of earlier splits are counted now, not while they are read.
func (j *Job) locate(ctx context.Context, rows []*traffic.BadRow) {
	before := map[int]int64{}
	for _, row := range rows {
		if _, known := before[row.Split]; !known {
			count, err := j.splits[row.Split].LinesBefore(ctx)
			if err != nil {
				return // the place within the split is still true
			}
			before[row.Split] = count
		}
		row.Line, row.SplitStart = row.Line+before[row.Split], 0
	}
}

// mapper is one worker.
type mapper struct {
	*Job
	scanner *traffic.Scanner
	table   *tally.Worker
}

func (j *Job) newMapper(*shuffle.Shuffle) engine.Mapper {
	table := j.sums.NewWorker()
	return &mapper{Job: j, table: table, scanner: traffic.NewScanner(&j.Layout, table.Add)}
}

func (m *mapper) Map(ctx context.Context, task int) error {
	err := m.scan(ctx, task, m.scanner)
	m.scanned[task] = err == nil
	return err
}

func (j *Job) scan(ctx context.Context, task int, scanner *traffic.Scanner) error {
	split := j.splits[task]
	place := traffic.Place{File: split.Path, Line: 1, SplitStart: split.Start, Split: task}
	return split.Read(ctx, &j.Progress.Mapped, func(stored *input.Text) (err error) {
		var text io.Reader = stored
		if split.Start == 0 {
			if text, _, err = input.DecodeUTF16(text); err != nil {
				return err
			}
		}
		return scanner.Read(place, text)
	})
}

func (m *mapper) Flush() error {
	m.mu.Lock()
	m.Counts.Add(&m.scanner.Counts)
	m.mu.Unlock()
	return m.table.Flush()
}

func (m *mapper) Close() { m.table.Close() }

func (j *Job) reduce(ctx context.Context, partition int, in *shuffle.Merge, out io.Writer) error {
	part := &j.Parts[partition]
	totals := traffic.NewTotals(&j.Format, j.TaskMemory()/2, countingWriter{out, &part.Bytes})
	defer totals.Close()
	read := readPhones
	if j.Layout.TextKey {
		read = readTexts
	}
	if err := read(in, j.Layout.Width(), totals); err != nil {
		return err
	}
	err := totals.Finish(ctx)
	part.Keys.Add(totals.Lines)
	return err
}

type countingWriter struct {
	to    io.Writer
	bytes *atomic.Int64
}

func (w countingWriter) Write(data []byte) (int, error) {
	w.bytes.Add(int64(len(data)))
	return w.to.Write(data)
}
