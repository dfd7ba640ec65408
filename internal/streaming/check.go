package streaming

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"keyroute/internal/engine"
	"keyroute/internal/engine/input"
	"keyroute/internal/engine/output"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/streaming/compare"
)

// freedom is one way in which a cluster may run a job differently.
type freedom struct {
	name, lesson string
	apply        func(*run)
}

// checkSeed makes a check's verdict the same on every run.
const checkSeed = 0x6b6579726f757465

// freedoms lists those that could matter to the job. Their order lets each take the
// blame only for itself: new splits would also reorder values and regroup a combiner's input.
func (r *Runner) freedoms() (all []freedom) {
	add := func(name, lesson string, apply func(*run)) { all = append(all, freedom{name, lesson, apply}) }
	if len(r.Shipped) == 0 {
		add("only shipped files are visible", "a task on a cluster sees nothing of this folder: ship what it reads with -files",
			func(v *run) { v.private = true })
	}
	if r.Reducers > 0 {
		const lesson = "Hadoop promises no order among the values of a key: move what must be ordered into the key, or make the reducer indifferent"
		add("the values of a key come in reverse order", lesson, func(v *run) {
			v.tieBreak = func(split int, record uint64) uint64 { return ^(uint64(split)<<40 | record) }
		})
		add("the values of a key come in random order", lesson, func(v *run) {
			v.tieBreak = func(split int, record uint64) uint64 { return rand.NewPCG(checkSeed+uint64(split), record).Uint64() }
		})
	}
	if r.Combiner != nil {
		const lesson = "Hadoop may run a combiner any number of times: it must keep each key, write what it reads, and be associative, as a sum is and an average is not"
		add("the combiner runs twice", lesson, func(v *run) { v.combinerRuns, v.keyWatch = 2, &keyWatch{} })
		add("the combiner does not run", lesson, func(v *run) { v.combinerRuns = 0 })
	}
	if r.LinesPerMap == 0 {
		lesson := "a mapper may start at any line of a file and stop at any other: it cannot take its first line for a header, or count on seeing the rest"
		if r.Combiner != nil {
			lesson += "; nor can a combiner count on seeing all values of a key"
		}
		add("the input is split at other boundaries", lesson, func(v *run) { v.splits = randomSplits(r.Files, len(r.Splits)) })
		add("each file is one split", lesson, func(v *run) {
			v.splits = nil
			for _, file := range r.Files {
				v.splits = append(v.splits, file.Cut(math.MaxInt64)...)
			}
		})
	}
	return all
}

// randomSplits cuts files into several times as many splits as usual, at seeded offsets.
func randomSplits(files []input.File, usual int) (splits []input.Split) {
	random := rand.New(rand.NewPCG(checkSeed, 0))
	for _, file := range files {
		cuts := []int64{0, file.Size}
		if file.Splittable() && file.Size > 1 {
			for range 2 + 2*usual/len(files) {
				cuts = append(cuts, 1+random.Int64N(file.Size-1))
			}
			slices.Sort(cuts)
			cuts = slices.Compact(cuts)
		}
		for i, end := range cuts[1:] {
			splits = append(splits, input.Split{File: file, Start: cuts[i], Length: end - cuts[i]})
		}
	}
	return splits
}

// Check runs the job again under each freedom, and fails at the first that changes
// the lines in usual, the output of Run. It calls passed with the name of each that does not.
func (r *Runner) Check(ctx context.Context, usual *output.Folder, passed func(name string)) error {
	if i := slices.IndexFunc(r.Files, func(f input.File) bool { return f.Stream }); i >= 0 {
		return fmt.Errorf("-check reads its input several times, but %s can be read only once: save it to a file", r.Files[i].Path)
	}
	// A job that differs from itself would put the blame on whatever came first.
	again := freedom{"nothing is changed", "its output depends on time, chance or task ids, and on a cluster any task may run twice", func(*run) {}}
	try := func(f freedom) error {
		return output.Write(ctx, "", func(folder *output.Folder) error { return r.tryFreedom(ctx, f, usual, folder) })
	}
	for _, f := range r.freedoms() {
		if err := try(f); err != nil {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if unsteady := try(again); unsteady != nil {
				return unsteady
			}
			return err
		}
		passed(f.name)
	}
	return nil
}

func (r *Runner) tryFreedom(ctx context.Context, f freedom, usual, folder *output.Folder) error {
	v := r.usualRun()
	v.log, v.keepDir, v.counters, v.progress = func(string) {}, "", &counter.Set{}, &engine.Progress{}
	f.apply(v)
	if _, err := v.into(ctx, folder); err != nil {
		// Not wrapped: the usual run of this task would not fail, so there is nothing to replay.
		return fmt.Errorf("check failed: the job fails when %s\n%s\n%s", f.name, f.lesson, err.Error())
	}
	if v.keyWatch != nil && v.keyWatch.invented != "" {
		return fmt.Errorf("check failed: the combiner changes keys: it wrote %s, which it had not read\n"+
			"Hadoop neither sorts nor partitions a combiner's output again, and may not run it at all: change keys in the mapper or the reducer", v.keyWatch.invented)
	}
	difference, err := compare.Lines(ctx, usual.Dir(), folder.Dir(), r.Memory)
	if err != nil || difference == "" {
		return err
	}
	return fmt.Errorf("check failed: the result changes when %s\n%s\nlines lost (-) and gained (+):\n%s", f.name, f.lesson, difference)
}
