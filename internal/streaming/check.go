package streaming

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"keyroute/internal/engine/input"
	"keyroute/internal/engine/output"
	"keyroute/internal/streaming/compare"
)

// variation is one way in which a cluster may run a job differently.
type variation struct {
	name, lesson string
	apply        func(*run)
}

// checkSeed makes a check's verdict the same on every run.
const checkSeed = 0x6b6579726f757465

// variations lists those that could matter to the job. Their order lets each take the
// blame only for itself: new splits would also reorder values and regroup a combiner's input.
func (p *plan) variations() (all []variation) {
	add := func(name, lesson string, apply func(*run)) { all = append(all, variation{name, lesson, apply}) }
	if len(p.job.Shipped) == 0 {
		add("only shipped files are visible", "a task on a cluster sees nothing of this folder: ship what it reads with -files",
			func(v *run) { v.privateDirs = true })
	}
	if p.job.Reducers > 0 {
		const lesson = "Hadoop promises no order among the values of a key: move what must be ordered into the key, or make the reducer indifferent"
		add("the values of a key come in reverse order", lesson, func(v *run) {
			v.tieBreak = func(split int, record uint64) uint64 { return ^(uint64(split)<<40 | record) }
		})
		add("the values of a key come in random order", lesson, func(v *run) {
			v.tieBreak = func(split int, record uint64) uint64 { return rand.NewPCG(checkSeed+uint64(split), record).Uint64() }
		})
	}
	if p.job.Combiner != nil {
		const lesson = "Hadoop may run a combiner any number of times: it must keep each key, write what it reads, and be associative, as a sum is and an average is not"
		add("the combiner runs twice", lesson, func(v *run) { v.combinerPasses, v.keyWatch = 2, &keyWatch{} })
		add("the combiner does not run", lesson, func(v *run) { v.combinerPasses = 0 })
	}
	if p.job.LinesPerMap == 0 {
		lesson := "a mapper may start at any line of a file and stop at any other: it cannot take its first line for a header, or count on seeing the rest"
		if p.job.Combiner != nil {
			lesson += "; nor can a combiner count on seeing all values of a key"
		}
		add("the input is split at other boundaries", lesson, func(v *run) { v.splits = randomSplits(p.files, len(p.splits)) })
		add("each file is one split", lesson, func(v *run) {
			v.splits = nil
			for _, file := range p.files {
				v.splits = append(v.splits, file.Cut(math.MaxInt64)...)
			}
		})
	}
	return all
}

// randomSplits cuts files into several times as many splits as baseline, at seeded offsets.
func randomSplits(files []input.File, baseline int) (splits []input.Split) {
	random := rand.New(rand.NewPCG(checkSeed, 0))
	for _, file := range files {
		cuts := []int64{0, file.Size}
		if file.Splittable() && file.Size > 1 {
			for range 2 + 2*baseline/len(files) {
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

// check runs the job again under each variation, and fails at the first that changes
// the lines in baseline, the output of Run.
func (p *plan) check(ctx context.Context, baseline *output.Folder) error {
	if i := slices.IndexFunc(p.files, func(f input.File) bool { return f.Stream }); i >= 0 {
		return fmt.Errorf("-check reads its input several times, but %s can be read only once: save it to a file", p.files[i].Path)
	}
	// A job that differs from itself would put the blame on whatever came first.
	again := variation{"nothing is changed", "its output depends on time, chance or task ids, and on a cluster any task may run twice", func(*run) {}}
	try := func(f variation) error {
		return output.Write(ctx, "", func(folder *output.Folder) error { return p.tryVariation(ctx, f, baseline, folder) })
	}
	for _, f := range p.variations() {
		if err := try(f); err != nil {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if unsteady := try(again); unsteady != nil {
				return unsteady
			}
			return err
		}
		p.observer.Note("check: the same result when " + f.name)
	}
	return nil
}

func (p *plan) tryVariation(ctx context.Context, f variation, baseline, folder *output.Folder) error {
	v := p.newRun()
	f.apply(v)
	if _, err := v.execute(ctx, folder); err != nil {
		// Not wrapped: the baseline run of this task would not fail, so there is nothing to replay.
		return fmt.Errorf("check failed: the job fails when %s\n%s\n%s", f.name, f.lesson, err.Error())
	}
	if v.keyWatch != nil && v.keyWatch.invented != "" {
		return fmt.Errorf("check failed: the combiner changes keys: it wrote %s, which it had not read\n"+
			"Hadoop neither sorts nor partitions a combiner's output again, and may not run it at all: change keys in the mapper or the reducer", v.keyWatch.invented)
	}
	difference, err := compare.Lines(ctx, baseline.Dir(), folder.Dir(), p.resources.Memory)
	if err != nil || difference == "" {
		return err
	}
	return fmt.Errorf("check failed: the result changes when %s\n%s\nlines lost (-) and gained (+):\n%s", f.name, f.lesson, difference)
}
