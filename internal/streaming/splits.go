package streaming

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/codec"
	"keyroute/internal/hadoop/jobconf"
)

// listFiles lists the input files.
func listFiles(in *jobconf.Input, match input.Matcher) ([]input.File, error) {
	files, err := match.Glob(strings.Join(in.Patterns, ","), in.Recursive)
	if errors.As(err, &input.NestedError{}) {
		return nil, fmt.Errorf("%w: name its files with a glob, or pass -D %s=true", err, jobconf.RecursiveProperty)
	}
	return files, err
}

// maxSplits refuses, before any work, a job that would start more processes than it could finish.
const maxSplits = 1_000_000

// cutSplits cuts files as Hadoop does on a cluster.
func cutSplits(ctx context.Context, in *jobconf.Input, files []input.File) (splits []input.Split, err error) {
	size := max(in.MinSplit, 1, min(input.TotalSize(files)/in.Maps, in.BlockSize))
	tooMany := fmt.Errorf("the job has more than %d splits: raise %s or %s", maxSplits, jobconf.MinSplitProperty, jobconf.LinesPerMapProperty)
	for _, file := range files {
		var more []input.Split
		switch {
		case in.LinesPerMap == 0 && file.Splittable() && file.Size/size > maxSplits:
			err = tooMany
		case in.LinesPerMap == 0:
			more = file.Cut(size)
		case !file.Stream && !codec.Compressed(file.Path):
			more, err = file.CutLines(ctx, in.LinesPerMap)
		default:
			err = fmt.Errorf("NLineInputFormat cannot split %s: give it a plain file", file.Path)
		}
		if splits = append(splits, more...); err != nil || len(splits) > maxSplits {
			return nil, cmp.Or(err, tooMany)
		}
	}
	return splits, nil
}
