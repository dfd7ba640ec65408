package streaming

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"keyroute/internal/engine/input"
)

// The names by which a user waives a variation, or a warning about clusters.
const (
	filesWaiver       = "files"
	environmentWaiver = "environment"
	orderWaiver       = "order"
	combinerWaiver    = "combiner"
	reducersWaiver    = "reducers"
	splitsWaiver      = "splits"
	memoryWaiver      = "memory"
)

// Waivers lists the names that Request.Allow takes.
var Waivers = []string{filesWaiver, environmentWaiver, orderWaiver, combinerWaiver, reducersWaiver, splitsWaiver, memoryWaiver}

// variation is one way in which a cluster may run a job differently.
type variation struct {
	waiver string
	name   string // completes "the result changes when"
	lesson string // the likely cause and cure
	apply  func(*run)
}

// checkSeed makes a check's verdict the same on every run.
const checkSeed = 0x6b6579726f757465

var unchanged = variation{
	name: "nothing is changed",
	lesson: "its output depends on time, chance or task ids, and on a cluster any task may run twice; " +
		"in Python, hash() and the order of a set differ between runs unless you pass -cmdenv PYTHONHASHSEED=0",
	apply: func(*run) {},
}

// variations lists those that could matter to the job. Their order lets each take the
// blame only for itself: new splits would also reorder values and regroup a combiner's input.
func variations(baseline *run) []variation {
	return slices.Concat(
		varyFiles(baseline), varyEnvironment(), varyOrder(baseline),
		varyCombiner(baseline), varyReducers(baseline), varySplits(baseline))
}

func varyFiles(baseline *run) []variation {
	if baseline.privateDirs {
		return nil
	}
	const lesson = "a task on a cluster sees nothing of this folder: ship what it reads with -files"
	return []variation{{filesWaiver, "only shipped files are visible", lesson, func(r *run) { r.privateDirs = true }}}
}

func varyEnvironment() []variation {
	// The lesson comes from blameVariable.
	return []variation{{environmentWaiver, "tasks have only a container's variables", "", func(r *run) { r.inherited = containerEnvironment() }}}
}

func varyOrder(baseline *run) []variation {
	if baseline.job.Reducers == 0 {
		return nil
	}
	const lesson = "Hadoop promises no order among the values of a key: move what must be ordered into the key, or make the reducer indifferent"
	reverse := func(split int, record uint64) uint64 { return ^(uint64(split)<<40 | record) }
	random := func(split int, record uint64) uint64 { return rand.NewPCG(checkSeed+uint64(split), record).Uint64() }
	return []variation{
		{orderWaiver, "the values of a key come in reverse order", lesson, func(r *run) { r.tieBreak = reverse }},
		{orderWaiver, "the values of a key come in random order", lesson, func(r *run) { r.tieBreak = random }},
	}
}

func varyCombiner(baseline *run) []variation {
	if baseline.job.Combiner == nil {
		return nil
	}
	const lesson = "Hadoop may run a combiner any number of times: it must keep each key, write what it reads, and be associative, as a sum is and an average is not"
	twice := func(r *run) {
		r.combinerPasses = 2
		r.keyWatch = &keyWatch{}
	}
	return []variation{
		{combinerWaiver, "the combiner runs twice", lesson, twice},
		{combinerWaiver, "the combiner does not run", lesson, func(r *run) { r.combinerPasses = 0 }},
	}
}

// varyReducers sets one reducer against several. Only a reducer command can tell the difference.
func varyReducers(baseline *run) []variation {
	job := baseline.job
	asksForOne := job.Reducers == 1 && job.ReducersGiven
	if job.Reducer == nil || asksForOne || baseline.routeWatch.routed() {
		return nil
	}
	name, reducers := fmt.Sprintf("there is 1 reducer, not %d", job.Reducers), 1
	if baseline.busyReducers() < 2 {
		// The baseline was as good as a run on one reducer. A prime number of them spreads even a few keys.
		reducers = 7
		if job.Reducers%reducers == 0 {
			reducers = 11
		}
		name = fmt.Sprintf("there are %d reducers, not %d", reducers, job.Reducers)
	}
	lesson := "each reducer sees only some of the keys: it must write its last key when its input ends, and records that must meet need the same key\n" +
		cmp.Or(job.HashedWhole(), "a total or a top N over all keys needs -numReduceTasks 1, or a second job")
	return []variation{{reducersWaiver, name, lesson, func(r *run) {
		// The properties stay, so that a mapper which reads the count writes what it wrote before.
		changed := *job
		changed.Reducers = reducers
		r.job = &changed
	}}}
}

// busyReducers counts the reducers that had input.
func (r *run) busyReducers() (busy int) {
	for _, records := range r.result.Records {
		if records > 0 {
			busy++
		}
	}
	return busy
}

func varySplits(baseline *run) []variation {
	files := baseline.plan.files
	if baseline.job.LinesPerMap > 0 {
		return nil
	}
	lesson := "a mapper may start at any line of a file and stop at any other: it cannot take its first line for a header, or count on seeing the rest"
	if baseline.job.Combiner != nil {
		lesson += "; nor can a combiner count on seeing all values of a key"
	}
	return []variation{
		{splitsWaiver, "the input is split at other boundaries", lesson, func(r *run) { r.splits = oneEach(randomSplits(baseline)) }},
		{splitsWaiver, "each file is one split", lesson, func(r *run) { r.splits = oneEach(wholeFiles(files)) }},
	}
}

// randomSplits cuts files at seeded offsets, into several times as many splits as the baseline has.
// A file that the job's minimum split size keeps whole stays whole, as it would on any cluster.
func randomSplits(baseline *run) (splits []input.Split) {
	files := baseline.plan.files
	random := rand.New(rand.NewPCG(checkSeed, 0))
	for _, file := range files {
		cuts := []int64{0, file.Size}
		if file.Splittable() && file.Size > max(baseline.job.MinSplit, 1) {
			for range 2 + 2*len(baseline.splits)/len(files) {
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

func wholeFiles(files []input.File) (splits []input.Split) {
	for _, file := range files {
		splits = append(splits, file.Cut(math.MaxInt64)...)
	}
	return splits
}
