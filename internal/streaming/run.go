package streaming

import (
	"context"
	"io"
	"sync/atomic"

	"keyroute/internal/engine"
	"keyroute/internal/engine/output"
	"keyroute/internal/engine/record"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/streaming/splits"
)

// Variation is what a cluster is free to choose, and so what a check varies.
type Variation struct {
	Reducers int
	Splits   []splits.Split
	// Equal keys come last first, as they do from a small split on Hadoop, unless one of these is set.
	InputOrder bool
	TieBreak   func(split int, record uint64) uint64

	CombinerPasses   int
	CombinesUnevenly bool     // the combiner gets the first value of each key apart from the others
	PrivateDirs      bool     // each task works in a folder of its own
	Inherited        []string // the variables that tasks start with; nil for our own
	FirstOnPath      string   // a folder that tasks have before our PATH
	// Words replaces the words of some commands. The first is an absolute path.
	Words map[*jobconf.Command][]string
}

// AsGiven returns the Variation that the user asked for.
func (p *Plan) AsGiven() Variation {
	v := Variation{Reducers: p.Job.Reducers, Splits: p.splits, PrivateDirs: p.diagnosis.PrivateDirs}
	if p.Job.Combiner != nil {
		v.CombinerPasses = 1
	}
	return v
}

// Taps let a check see inside a run. Any may be unset, and tasks call them at the same time.
type Taps struct {
	// Part returns a writer that takes the place of one part file.
	Part func() io.Writer
	// Combiner returns writers for copies of the input and output of a combiner. records is the length of that input.
	Combiner func(records int64) (input, output io.Writer)
	// Keys returns a function, or nil, to call with each distinct key of one partition.
	Keys func() func(key []byte)
	// MemoryHint, if it is set, has a task stopped once it passes its memory.mb. It ends that task's error.
	MemoryHint string
}

// Execute runs the job silently into folder.
func (p *Plan) Execute(ctx context.Context, v Variation, taps Taps, folder *output.Folder) error {
	r := p.newRun(v, taps)
	r.job.WriteLimit = -1 // it was chosen for the job's own tasks, and a variation's may be larger
	return r.execute(ctx, folder)
}

// run is one run of a plan.
type run struct {
	Variation
	plan *Plan
	job  *jobconf.Job
	taps Taps

	// Where the run reports.
	stderr     func(task, line string) (shown bool)
	meter      meter
	timeline   record.Timeline
	stderrKept atomic.Int64 // bytes, in the timeline
	counters   *counter.Set
	progress   *engine.Progress
	keepDir    string // "" keeps nothing
	// investigate is set for a task that runs alone.
	investigate Investigator

	// Set as the run goes.
	splitOfTask []int
	folder      *output.Folder
	result      engine.Result
}

// newRun returns a run that reports to no one.
func (p *Plan) newRun(v Variation, taps Taps) *run {
	// The properties stay, so that a mapper which reads the count of reducers writes what it wrote before.
	job := *p.Job
	job.Reducers = v.Reducers
	return &run{Variation: v, plan: p, job: &job, taps: taps, stderr: discardStderr, counters: &counter.Set{}, progress: &engine.Progress{}}
}

func discardStderr(_, _ string) (shown bool) { return false }

// execute runs every task, and writes the part files to folder.
func (r *run) execute(ctx context.Context, folder *output.Folder) (err error) {
	job := r.engineJob(folder)
	if r.job.Reducers > 0 {
		job.Divisible = r.reducesByRanges()
		r.result, err = job.Run(ctx, folder)
		return err
	}
	return job.MapOnly(ctx, folder, len(r.Splits), func(ctx context.Context, number int, part io.Writer) error {
		return r.mapOnly(ctx, number, r.tapped(part))
	})
}

// reducesByRanges reports whether the workers may share a partition. That takes a reducer that is
// our own and treats each key by itself, and nobody who wants to see the partition whole.
func (r *run) reducesByRanges() bool {
	isWatched := r.keepDir != "" || r.taps.Part != nil || r.taps.Keys != nil || r.job.WriteLimit >= 0
	return r.job.Reducer == nil && !isWatched && r.TieBreak == nil && newHeavyKeys(r.job).partitionCut == nil
}

// engineJob readies the run to write to folder, and returns its steps for the engine.
func (r *run) engineJob(folder *output.Folder) *engine.Job {
	r.folder = folder
	r.splitOfTask = splits.LongestFirst(r.Splits)
	return &engine.Job{
		Resources:  r.plan.Resources,
		PartFormat: engine.PartFormat{Suffix: r.job.OutputSuffix, Lazy: r.job.LazyOutput || r.taps.Part != nil},
		Reducers:   r.job.Reducers,
		Reversed:   !r.InputOrder,
		Progress:   r.progress,
		Map:        r.mapAll,
		Reduce: func(ctx context.Context, number int, in *shuffle.Merge, part io.Writer) error {
			return r.reduce(ctx, number, in, r.tapped(part))
		},
	}
}

// tapped returns the writer for a part file.
func (r *run) tapped(part io.Writer) io.Writer {
	switch {
	case r.job.NullOutput:
		return io.Discard
	case r.taps.Part != nil:
		return r.taps.Part()
	}
	return part
}

// count adds to one of Hadoop's own counters.
func (r *run) count(name string, n int64) {
	r.counters.Add(counter.Name{Group: counter.Framework, Counter: name}, n)
}
