package streaming

import (
	"cmp"
	"context"
	"io"
	"slices"

	"keyroute/internal/engine"
	"keyroute/internal/engine/output"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/streaming/compare"
)

// run is one run of a plan.
type run struct {
	plan *plan

	// What a cluster is free to choose, and so what a check varies.
	job            *jobconf.Job
	splits         []mapSplit
	tieBreak       func(split int, record uint64) uint64 // orders equal keys; nil for order of arrival
	combinerPasses int
	privateDirs    bool     // each task works in a folder of its own
	inherited      []string // the variables that tasks start with; nil for our own

	// Where the run reports.
	stderr   func(task, line string) (shown bool)
	meter    meter
	counters *counter.Set
	progress *engine.Progress
	keepDir  string // "" keeps nothing

	// Only in a check.
	digest     *compare.Digest // of the part files' lines
	digestOnly bool            // the part files are not written
	keyWatch   *keyWatch
	routeWatch *routeWatch

	// Only in a replay.
	findsCulprit bool // a command's failure starts a search of its input

	// Set as the run goes.
	splitOfTask []int
	outputDir   string
	result      engine.Result
}

// newRun returns a run of the job as it was given, which reports to no one.
func (p *plan) newRun() *run {
	r := &run{
		plan: p, job: p.job, splits: p.splits, privateDirs: len(p.job.Shipped) > 0,
		stderr: discardStderr, counters: &counter.Set{}, progress: &engine.Progress{},
	}
	if p.job.Combiner != nil {
		r.combinerPasses = 1
	}
	return r
}

func discardStderr(_, _ string) (shown bool) { return false }

// execute runs every task, and writes the part files to folder.
func (r *run) execute(ctx context.Context, folder *output.Folder) (err error) {
	job := r.engineJob(folder)
	if r.job.Reducers > 0 {
		r.result, err = job.Run(ctx, folder)
		return err
	}
	return job.MapOnly(ctx, folder, len(r.splits), func(ctx context.Context, number int, part io.Writer) error {
		return r.mapOnly(ctx, number, r.digested(part))
	})
}

// engineJob readies the run to write to folder, and returns its steps for the engine.
func (r *run) engineJob(folder *output.Folder) *engine.Job {
	r.outputDir = folder.Dir()
	r.splitOfTask = longestFirst(r.splits)
	return &engine.Job{
		Resources:  r.plan.resources,
		PartFormat: engine.PartFormat{Suffix: r.job.OutputSuffix, Lazy: r.job.LazyOutput || r.digestOnly},
		Reducers:   r.job.Reducers,
		Progress:   r.progress,
		Map:        r.mapAll,
		Reduce: func(ctx context.Context, number int, in *shuffle.Merge, part io.Writer) error {
			return r.reduce(ctx, number, in, r.digested(part))
		},
	}
}

// digested returns the writer for a part file, which also adds its lines to the run's digest if there is one.
func (r *run) digested(part io.Writer) io.Writer {
	switch {
	case r.job.NullOutput:
		return io.Discard
	case r.digest == nil:
		return part
	case r.digestOnly:
		return r.digest.NewWriter()
	}
	return io.MultiWriter(r.digest.NewWriter(), part)
}

// longestFirst returns the indexes of splits in the order in which Hadoop numbers their tasks.
func longestFirst(splits []mapSplit) []int {
	order := make([]int, len(splits))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(splits[b].length(), splits[a].length()) })
	return order
}

// count adds to one of Hadoop's own counters.
func (r *run) count(name string, n int64) {
	r.counters.Add(counter.Name{Group: "Map-Reduce Framework", Counter: name}, n)
}
