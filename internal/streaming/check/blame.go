package check

import (
	"context"
	"slices"

	"keyroute/internal/streaming"
)

// blame returns the Failure that explains a finding.
func (c *Cluster) blame(ctx context.Context, found *finding) error {
	// A job that differs from itself would put the blame on whatever was tried first.
	unsteady, err := c.try(ctx, unchanged)
	switch {
	case err != nil:
	case unsteady != nil:
		found = unsteady
	case found.waiver == environmentWaiver:
		found.lesson, err = c.blameVariable(ctx)
	case c.sideFiles != nil && (found.waiver == reducersWaiver || found.waiver == splitsWaiver):
		found.lesson = "side files count too, and what each task writes once, such as a header or its own total, changes with the number of tasks\n" + found.lesson
	case c.plan.CombinerCut() != "" && !slices.Contains([]string{filesWaiver, virtualenvWaiver}, found.waiver):
		err = c.blameCombinerCut(ctx, found)
	}
	if err != nil {
		return err
	}
	var message []string
	switch {
	case found.failure != nil:
		// Not wrapped: the baseline's task did not fail, so there is nothing to replay.
		message = []string{"the job fails when " + found.name, found.lesson, found.failure.Error()}
	case found.inventedKey != "":
		message = []string{
			"the combiner changes keys: it wrote " + found.inventedKey + ", which it had not read",
			"Hadoop neither sorts nor partitions a combiner's output again, and may not run it at all: change keys in the mapper or the reducer",
		}
	default:
		message = []string{"the result changes when " + found.name, found.lesson, found.difference}
	}
	if found.waiver != "" {
		message = append(message, c.waiverHint(found.waiver))
	}
	return Failure{message}
}

// blameCombinerCut changes the lesson if the combiner is the cause. One that is cut at the
// wrong key disorders the shuffle, and so makes any variation of that look guilty.
func (c *Cluster) blameCombinerCut(ctx context.Context, found *finding) error {
	noCombiner := func(v *streaming.Variation) { v.CombinerPasses = 0 }
	spoilsBaseline, err := c.try(ctx, variation{apply: noCombiner})
	if err != nil {
		return err
	}
	withoutIt, err := c.try(ctx, variation{apply: func(v *streaming.Variation) {
		found.apply(v)
		noCombiner(v)
	}})
	if spoilsBaseline != nil || withoutIt == nil {
		found.lesson, found.waiver = c.plan.CombinerCut(), ""
	}
	return err
}
