// Package local runs the traffic job on the engine, in one process.
//
// It has three stages. The plan (plan.go) cuts the files into splits. The map phase (scan.go)
// hands each split's rows to engine.Sum. The reduce phase (reduce.go) hands the sums to traffic.Totals.
package local

import (
	"context"

	"keyroute/internal/engine"
	"keyroute/internal/engine/input"
	"keyroute/internal/engine/output"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/routing/rules"
	"keyroute/internal/traffic"
	"keyroute/internal/traffic/rows"
)

// Job is a run of localrun traffic.
type Job struct {
	engine.Resources
	Options  rows.Options
	Format   traffic.Format
	Files    []input.File
	Rules    *rules.Rules // nil for HashPartitioner
	Reducers int          // 0 for one per group
	Names    bool         // files are named after their groups
	Rejects  string       // the file that keeps bad rows, or ""
	Progress engine.Progress

	// SumGroups asks for Summary.Groups, which costs a look-up for each key.
	SumGroups bool
}

// Summary describes a finished job.
type Summary struct {
	Counts rows.Counts
	Parts  []Part
	Groups []Group // nil without rules
	// Unmatched is how many of the Groups' keys matched no rule.
	Unmatched int64
}

// Part describes an output file.
type Part struct {
	Name        string
	Keys, Bytes int64
}

// Group describes a group of the rules. It counts all its keys, even those that a top list leaves out.
type Group struct {
	Name    string
	Keys    int64
	Traffic float64 // the total of all values, which may pass 64 bits
}

// Run runs the job into folder.
func (j *Job) Run(ctx context.Context, folder *output.Folder) (*Summary, error) {
	plan, err := j.plan(ctx)
	if err != nil {
		return nil, err
	}
	scan, err := j.newScan(plan.splits)
	if err != nil {
		return nil, err
	}
	defer scan.close()
	reduce := j.newReduce(plan)

	sum := engine.Sum{
		Resources: j.Resources, Tasks: len(plan.splits), Width: j.Options.Width(), PartitionOf: plan.partitionOf,
		Work: scan.work,
	}
	mapAll := func(ctx context.Context, runs *shuffle.Shuffle) error {
		if err := sum.Map(ctx, runs); err != nil {
			return scan.firstError(ctx, err)
		}
		return scan.finish(ctx, &reduce.summary.Counts)
	}
	job := engine.Job{
		Resources: j.Resources, Layout: plan.layout, Reducers: plan.reducers, Progress: &j.Progress,
		Map: mapAll, Reduce: reduce.run, Divisible: !j.Format.Ranked(),
	}
	if _, err := job.Run(ctx, folder); err != nil {
		return nil, err
	}
	return &reduce.summary, nil
}
