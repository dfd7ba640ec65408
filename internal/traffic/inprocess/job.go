// Package inprocess runs the traffic job on the engine, in one process.
//
// It has four stages. The plan (plan.go) cuts the files into splits. The map phase (scan.go)
// reads each split's rows, and the engine adds them up by key (sums.go). The reduce phase
// (reduce.go) hands the sums to traffic.Totals.
package inprocess

import (
	"cmp"
	"context"

	"keyroute/internal/engine"
	"keyroute/internal/engine/input"
	"keyroute/internal/engine/output"
	"keyroute/internal/engine/record"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/routing/rules"
	"keyroute/internal/text/decimal"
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
	// HasPage asks for the periods and the largest subscribers too.
	HasPage bool

	Timeline record.Timeline
}

// Run runs the job into folder.
func (j *Job) Run(ctx context.Context, folder *output.Folder) (*Summary, error) {
	j.Resources = j.ReserveCodecs(j.Files, "")
	plan, err := j.plan(ctx)
	if err != nil {
		return nil, err
	}
	j.Progress.Map.Expect(len(plan.splits), input.TotalSize(j.Files))
	sums := j.newSums(plan)
	defer sums.close()
	scan := j.newScan(plan.splits, sums.compact)
	defer scan.close()
	reduce := j.newReduce(plan, sums)

	job := engine.Job{
		Resources: sums.resources, PartFormat: plan.parts, Reducers: plan.reducers, Progress: &j.Progress,
		Reduce: reduce.run, Divisible: !j.Format.Ranked(), KeepsWhole: sums.hasSide,
	}
	job.Map = func(ctx context.Context, runs *shuffle.Shuffle) error {
		if err := sums.fill(ctx, runs, scan.work); err != nil {
			return scan.firstError(ctx, err)
		}
		return scan.finish(ctx, &reduce.summary)
	}
	result, err := job.Run(ctx, folder)
	if err != nil {
		return nil, sums.explain(err)
	}
	summary := &reduce.summary
	summary.Spilled = result.Spilled
	for i := range summary.Groups {
		summary.Groups[i].Traffic /= float64(decimal.Powers[j.Options.Decimals])
	}
	return summary, cmp.Or(j.Rules.Err(), j.reconcile(summary))
}
