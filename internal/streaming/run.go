// Package streaming runs a Streaming job on the engine, with a child process for each task.
package streaming

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"keyroute/internal/engine"
	"keyroute/internal/engine/input"
	"keyroute/internal/engine/output"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/streaming/workspace"
)

// Runner runs one job, as often as a check needs.
type Runner struct {
	*jobconf.Job
	engine.Resources

	// Log takes each line that a command writes to stderr.
	Log func(line string)
	// KeepDir, if set, gets each map task's output and each reducer's input.
	KeepDir string

	Files    []input.File
	Splits   []input.Split
	Progress engine.Progress
	Counters counter.Set

	id       string // as in job_<id>
	space    *workspace.Workspace
	programs map[*jobconf.Command]program
}

// Prepare finds the job's input and programs, and ships its files. It starts no
// task. The caller closes the Runner, even after an error.
func (r *Runner) Prepare(ctx context.Context) (err error) {
	r.id = fmt.Sprintf("%d_0001", time.Now().UnixMilli())
	if r.Files, err = listFiles(&r.Input); err != nil {
		return err
	}
	if r.Splits, err = cutSplits(ctx, &r.Input, r.Files); err != nil {
		return err
	}
	if r.space, err = workspace.New(ctx, r.Shipped); err != nil {
		return err
	}
	return r.findPrograms()
}

// Close removes the job's temporary files.
func (r *Runner) Close() {
	if r.space != nil {
		r.space.Close()
	}
}

// run is one run of the job. Its first fields are what a cluster is free to choose.
type run struct {
	*Runner
	splits       []input.Split
	tieBreak     func(split int, record uint64) uint64 // orders equal keys; nil for order of arrival
	combinerRuns int
	private      bool // each task has a folder of its own

	tasks     []int // the split of each map task
	outputDir string
	log       func(line string)
	keepDir   string
	counters  *counter.Set
	progress  *engine.Progress
	keyWatch  *keyWatch // only in a check
}

// usualRun returns the run that the user asked for.
func (r *Runner) usualRun() *run {
	return &run{
		Runner: r, splits: r.Splits, combinerRuns: 1, private: len(r.Shipped) > 0,
		log: r.Log, keepDir: r.KeepDir, counters: &r.Counters, progress: &r.Progress,
	}
}

// Run runs the job into folder.
func (r *Runner) Run(ctx context.Context, folder *output.Folder) (engine.Result, error) {
	return r.usualRun().into(ctx, folder)
}

func (r *run) into(ctx context.Context, folder *output.Folder) (engine.Result, error) {
	r.outputDir = folder.Dir()
	job := r.engineJob()
	if r.Reducers == 0 {
		return engine.Result{}, job.MapOnly(ctx, folder, len(r.splits), r.mapOnly)
	}
	return job.Run(ctx, folder)
}

func (r *run) engineJob() *engine.Job {
	// Hadoop numbers its tasks by the length of their splits, longest first.
	r.tasks = make([]int, len(r.splits))
	for i := range r.tasks {
		r.tasks[i] = i
	}
	slices.SortStableFunc(r.tasks, func(a, b int) int { return cmp.Compare(r.splits[b].Length, r.splits[a].Length) })
	if r.Combiner == nil {
		r.combinerRuns = 0
	}
	return &engine.Job{
		Resources: r.Resources, Layout: engine.Layout{Suffix: r.OutputSuffix, Lazy: r.LazyOutput},
		Reducers: r.Reducers, Progress: r.progress,
		Map: r.mapAll, Reduce: r.reduce,
	}
}

func (r *run) count(name string, n int64) {
	r.counters.Add(counter.Name{Group: "Map-Reduce Framework", Counter: name}, n)
}
