// Package local runs the traffic job on the engine, in one process.
package local

import (
	"context"
	"errors"
	"io"
	"iter"
	"sync"
	"sync/atomic"

	"keyroute/internal/engine"
	"keyroute/internal/engine/input"
	"keyroute/internal/engine/output"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/engine/tally"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/routing/rules"
	"keyroute/internal/traffic"
	"keyroute/internal/traffic/rows"
)

// Job is a run of localrun traffic.
type Job struct {
	engine.Resources
	Layout   rows.Layout
	Format   traffic.Format
	Files    []input.File
	Rules    *rules.Rules // nil for HashPartitioner
	Reducers int          // 0 for one per group
	Progress engine.Progress

	// Run fills these in.
	Counts rows.Counts
	Parts  []Part

	splits      []input.Split
	scanned     []bool // by split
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
	shown := j.Counts.Shown
	if bad := (*rows.BadRow)(nil); errors.As(err, &bad) {
		bad = j.firstBadRow(ctx, bad)
		shown, err = []*rows.BadRow{bad}, bad
	}
	j.locate(ctx, shown)
	if err != nil {
		return err
	}
	return j.Counts.CheckUsable(0)
}

func (j *Job) runPhases(ctx context.Context, folder *output.Folder) error {
	sum := engine.Sum{Resources: j.Resources, Tasks: len(j.splits), Width: j.Layout.Width(), PartitionOf: j.partitionOf, Work: j.scanSplits}
	job := engine.Job{
		Resources: j.Resources, Reducers: j.Reducers, Progress: &j.Progress,
		Map: sum.Map, Reduce: j.reduce, Divisible: !j.Format.Ranked(),
	}
	_, err := job.Run(ctx, folder)
	return err
}

// firstBadRow finishes the earlier splits that a bad row interrupted, so that which
// row is reported does not depend on the number of workers.
func (j *Job) firstBadRow(ctx context.Context, found *rows.BadRow) *rows.BadRow {
	scanner := rows.NewScanner(&j.Layout, func(*tally.Batch) error { return nil })
	for task := range found.Split {
		if earlier := (*rows.BadRow)(nil); !j.scanned[task] && !j.splits[task].Stream && errors.As(j.scan(ctx, task, scanner), &earlier) {
			return earlier
		}
	}
	return found
}

// locate numbers rows from the start of their files. Only bad rows need that, so
// the lines of earlier splits are counted now, not while they are read.
func (j *Job) locate(ctx context.Context, shown []*rows.BadRow) {
	before := map[int]int64{}
	for _, row := range shown {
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

// scanSplits is one worker's share of the map phase.
func (j *Job) scanSplits(ctx context.Context, tasks iter.Seq[int], add func(*tally.Batch) error) error {
	scanner := rows.NewScanner(&j.Layout, add)
	for task := range tasks {
		if err := j.scan(ctx, task, scanner); err != nil {
			return err
		}
		j.scanned[task] = true
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.Counts.Add(&scanner.Counts)
	return nil
}

func (j *Job) scan(ctx context.Context, task int, scanner *rows.Scanner) error {
	split := j.splits[task]
	place := rows.Place{File: split.Path, Line: 1, SplitStart: split.Start, Split: task}
	return split.ReadDecoded(ctx, &j.Progress.Mapped, func(text *input.Text) error { return scanner.Read(place, text) })
}

func (j *Job) reduce(ctx context.Context, partition int, in *shuffle.Merge, out io.Writer) error {
	part := &j.Parts[partition]
	totals := traffic.NewTotals(&j.Format, j.TaskMemory()/2, countingWriter{out, &part.Bytes})
	defer totals.Close()
	if err := tally.Read(in, j.Layout.Width(), j.Layout.TextKey, totals.AddBatch); err != nil {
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
