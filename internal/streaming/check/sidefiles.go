package check

import (
	"context"
	"slices"

	"keyroute/internal/engine/output"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/route"
	"keyroute/internal/streaming"
	"keyroute/internal/streaming/compare"
)

// Unlike a part, a file that the job's own code writes need not be a bag of lines, and its name may
// be a result too. So both its order and its name must not depend on the order of a key's values.

// placeSideFiles returns nil for a job without side files. Those of partitioner run --folders are parts by another name.
func (c *Cluster) placeSideFiles(ctx context.Context) (compare.Placing, error) {
	names, err := compare.Names(ctx, c.outputDir)
	isWrapper := func(command *jobconf.Command) bool { return command.Wrapper == route.Writes }
	if !slices.ContainsFunc(names, compare.IsSideFile) || slices.ContainsFunc(c.plan.Job.Commands(), isWrapper) {
		return nil, err
	}
	// A name from mktemp is no result. One more run shows whether the names are such.
	var again []string
	_ = output.Write(ctx, "", func(scratch *output.Folder) (err error) { // a variation will meet any error again
		if err = c.plan.Execute(ctx, c.given, streaming.Taps{}, scratch); err == nil {
			again, err = compare.Names(ctx, scratch.Dir())
		}
		return err
	})
	if !slices.Equal(names, again) {
		return compare.NamelessSideFilesInOrder, err
	}
	return compare.SideFilesInOrder, err
}
