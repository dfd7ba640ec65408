// Package inprocess runs the traffic job on the engine, in one process.
//
// It has four stages. The plan (plan.go) cuts the files into splits. The map phase (scan.go)
// reads each split's rows, and the engine adds them up by key (sums.go). The reduce phase
// (reduce.go) hands the sums to traffic.Totals.
package inprocess

import (
	"context"

	"keyroute/internal/engine"
	"keyroute/internal/engine/input"
	"keyroute/internal/engine/output"
	"keyroute/internal/engine/record"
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

	Timeline record.Timeline
}

// Summary describes a finished job.
type Summary struct {
	Counts rows.Counts
	Parts  []Part
	Groups []record.Group // nil without rules
	// Unmatched is how many of the Groups' keys matched no rule.
	Unmatched int64
	Spilled   int64 // bytes
}

// Part describes an output file.
type Part struct {
	Name        string
	Keys, Bytes int64
}

// Describe adds to a record what the job has done. The summary is nil if it has failed.
func (j *Job) Describe(ran *record.Job, summary *Summary) {
	j.Timeline.End()
	ran.Maps = int(j.Progress.Map.TotalTasks.Load())
	if summary == nil {
		return
	}
	counts := &summary.Counts
	for name, value := range map[string]int64{"Used": counts.Used, "Blank": counts.Blank, "Headings": counts.Headings, "Bad": counts.Bad} {
		ran.Count("Rows", name, value)
	}
	if summary.Unmatched > 0 {
		ran.Count("Keys", "Matched no rule", summary.Unmatched)
	}
	if counts.Bad > 0 {
		ran.Warnings = append(ran.Warnings, counts.String())
	}
	if warning := counts.Warning(); warning != "" {
		ran.Warnings = append(ran.Warnings, warning)
	}
	ran.Reducers, ran.Groups, ran.SpilledBytes = len(summary.Parts), summary.Groups, summary.Spilled
	for _, part := range summary.Parts {
		ran.Parts = append(ran.Parts, record.Part{Name: part.Name, Bytes: part.Bytes})
		ran.ReducerRecords = append(ran.ReducerRecords, part.Keys)
	}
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
		return scan.finish(ctx, &reduce.summary.Counts)
	}
	result, err := job.Run(ctx, folder)
	if err != nil {
		return nil, sums.explain(err)
	}
	reduce.summary.Spilled = result.Spilled
	return &reduce.summary, j.Rules.Err()
}
