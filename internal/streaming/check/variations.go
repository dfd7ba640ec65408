package check

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"keyroute/internal/engine/input"
	"keyroute/internal/streaming"
	"keyroute/internal/streaming/splits"
)

// The names by which a user waives a variation, or a warning about clusters.
const (
	filesWaiver       = streaming.AboutFiles
	environmentWaiver = "environment"
	virtualenvWaiver  = "virtualenv"
	orderWaiver       = "order"
	combinerWaiver    = "combiner"
	reducersWaiver    = "reducers"
	splitsWaiver      = "splits"
	chanceWaiver      = "chance"
	memoryWaiver      = streaming.AboutMemory
)

// Waivers lists the names that NewCluster takes.
var Waivers = []string{filesWaiver, environmentWaiver, virtualenvWaiver, orderWaiver, combinerWaiver, reducersWaiver, splitsWaiver, chanceWaiver, memoryWaiver, streaming.AboutSideFiles}

// ClusterOnly are the waivers for a job that will never leave this machine.
var ClusterOnly = []string{filesWaiver, environmentWaiver, virtualenvWaiver, memoryWaiver}

// variation is one way in which a cluster may run a job differently.
type variation struct {
	waiver string
	name   string // completes "the result changes when"
	lesson string // the likely cause and cure
	apply  func(*streaming.Variation)
}

// checkSeed makes a check's verdict the same on every run.
const checkSeed = 0x6b6579726f757465

var unchanged = variation{
	waiver: chanceWaiver,
	name:   "nothing is changed",
	lesson: "it depends on time, chance, task ids or a file that an earlier run left, and on a cluster any task may run twice; " +
		"in Python, hash() and the order of a set differ between runs unless you pass -cmdenv PYTHONHASHSEED=0",
	apply: func(*streaming.Variation) {},
}

// variations lists those that could matter to the job. Their order lets each take the
// blame only for itself: new splits would also reorder values and regroup a combiner's input.
func (c *Cluster) variations(python *basePython) []variation {
	return slices.Concat(
		c.varyFiles(), varyEnvironment(), python.vary(), c.varyOrder(),
		c.varyCombiner(), c.varyReducers(), c.varySplits(), c.varyCombinerInput())
}

func (c *Cluster) varyFiles() []variation {
	if c.given.PrivateDirs {
		return nil
	}
	const lesson = "a task on a cluster sees nothing of this folder: ship what it reads with -files"
	return []variation{{filesWaiver, "only shipped files are visible", lesson, func(v *streaming.Variation) { v.PrivateDirs = true }}}
}

func varyEnvironment() []variation {
	// The lesson comes from blameVariable.
	return []variation{{environmentWaiver, "tasks have only a container's variables", "", func(v *streaming.Variation) { v.Inherited = containerEnvironment() }}}
}

func (c *Cluster) varyOrder() []variation {
	if c.plan.Job.Reducers == 0 {
		return nil
	}
	const lesson = "Hadoop promises no order among the values of a key: move what must be ordered into the key, or make the reducer indifferent"
	random := func(split int, record uint64) uint64 { return rand.NewPCG(checkSeed+uint64(split), record).Uint64() }
	return []variation{
		{orderWaiver, "the values of a key come in the order of the input", lesson, func(v *streaming.Variation) { v.InputOrder = true }},
		{orderWaiver, "the values of a key come in random order", lesson, func(v *streaming.Variation) { v.TieBreak = random }},
	}
}

const combinerLesson = "Hadoop may run a combiner any number of times: it must keep each key, write what it reads, and be associative, as a sum is and an average is not"

// varyCombinerInput shows an average even on three values, which random splits would often part evenly, or not at all.
func (c *Cluster) varyCombinerInput() []variation {
	if c.plan.Job.Combiner == nil {
		return nil
	}
	return []variation{{combinerWaiver, "the combiner gets a key's values in two uneven parts", combinerLesson, func(v *streaming.Variation) {
		v.CombinesUnevenly = true
		if c.plan.Job.LinesPerMap == 0 && !c.allows(splitsWaiver) { // so that the values meet
			v.Splits = splits.OneEach(wholeFiles(c.plan.Files))
		}
	}}}
}

func (c *Cluster) varyCombiner() []variation {
	if c.plan.Job.Combiner == nil {
		return nil
	}
	return []variation{
		{combinerWaiver, "the combiner runs twice", combinerLesson, func(v *streaming.Variation) { v.CombinerPasses = 2 }},
		{combinerWaiver, "the combiner does not run", combinerLesson, func(v *streaming.Variation) { v.CombinerPasses = 0 }},
	}
}

// varyReducers sets one reducer against several. Only a reducer command can tell the difference.
func (c *Cluster) varyReducers() []variation {
	job := c.plan.Job
	asksForOne := job.Reducers == 1 && job.ReducersGiven
	if job.Reducer == nil || asksForOne || c.routes.routed() || job.PartitionCommand != nil {
		return nil
	}
	name, reducers := fmt.Sprintf("there is 1 reducer, not %d", job.Reducers), 1
	if c.busyReducers() < 2 {
		// The baseline was as good as a run on one reducer. A prime number of them spreads even a few keys.
		reducers = 7
		if job.Reducers%reducers == 0 {
			reducers = 11
		}
		name = fmt.Sprintf("there are %d reducers, not %d", reducers, job.Reducers)
	}
	lesson := "each reducer sees only some of the keys: it must write its last key when its input ends, and records that must meet need the same key\n" +
		cmp.Or(job.HashedWhole(), "a total or a top N over all keys needs -numReduceTasks 1, or a second job")
	return []variation{{reducersWaiver, name, lesson, func(v *streaming.Variation) { v.Reducers = reducers }}}
}

// busyReducers counts the reducers that had input.
func (c *Cluster) busyReducers() (busy int) {
	for _, records := range c.ran.ReducerRecords {
		if records > 0 {
			busy++
		}
	}
	return busy
}

func (c *Cluster) varySplits() []variation {
	files := c.plan.Files
	if c.plan.Job.LinesPerMap > 0 {
		return nil
	}
	lesson := "a mapper may start at any line of a file and stop at any other: it cannot take its first line for a header, or count on seeing the rest"
	if c.plan.Job.Combiner != nil {
		lesson += "; nor can a combiner count on seeing all values of a key"
	}
	return []variation{
		{splitsWaiver, "the input is split at other boundaries", lesson, func(v *streaming.Variation) { v.Splits = splits.OneEach(c.randomSplits()) }},
		{splitsWaiver, "each file is one split", lesson, func(v *streaming.Variation) { v.Splits = splits.OneEach(wholeFiles(files)) }},
	}
}

// randomSplits cuts files at seeded offsets, into several times as many splits as the baseline has.
// A file that the job's minimum split size keeps whole stays whole, as it would on any cluster.
func (c *Cluster) randomSplits() (pieces []input.Split) {
	files := c.plan.Files
	random := rand.New(rand.NewPCG(checkSeed, 0))
	for _, file := range files {
		cuts := []int64{0, file.Size}
		if file.Splittable() && file.Size > max(c.plan.Job.MinSplit, 1) {
			for range 2 + 2*len(c.given.Splits)/len(files) {
				cuts = append(cuts, 1+random.Int64N(file.Size-1))
			}
			slices.Sort(cuts)
			cuts = slices.Compact(cuts)
		}
		for i, end := range cuts[1:] {
			pieces = append(pieces, input.Split{File: file, Start: cuts[i], Length: end - cuts[i]})
		}
	}
	return pieces
}

func wholeFiles(files []input.File) (pieces []input.Split) {
	for _, file := range files {
		pieces = append(pieces, file.Whole())
	}
	return pieces
}
