package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/partition"
)

// splitSize is small so that the workers finish together. A split costs only an open file.
const splitSize = 8 << 20

// Find returns the files that the --input paths stand for. A path that exists
// is taken as it is; any other is read as Streaming would, with commas and globs.
func Find(patterns []string) ([]input.File, error) {
	var files []input.File
	var err error
	for i := 0; i < len(patterns) && err == nil; i++ {
		var more []input.File
		if _, statErr := os.Stat(patterns[i]); patterns[i] == "-" {
			more = []input.File{input.Stdin}
		} else if statErr == nil {
			more, err = input.List(patterns[i:i+1], false)
		} else {
			more, err = input.Glob(patterns[i], false)
		}
		files = append(files, more...)
	}
	if nested := (input.NestedError{}); errors.As(err, &nested) {
		return nil, fmt.Errorf("%w: name the files with a pattern, as in --input 'logs/*/*.gz'", err)
	}
	if err == nil && len(files) == 0 {
		return nil, fmt.Errorf("no input file in %s; names that start with _ or . are passed over", strings.Join(patterns, ", "))
	}
	return files, err
}

// plan chooses the partitioner and the splits.
func (j *Job) plan(ctx context.Context) (err error) {
	if j.Rules == nil {
		j.Reducers = cmp.Or(j.Reducers, 1)
		j.partitionOf = partition.Hash(j.Reducers)
	} else {
		j.Reducers = cmp.Or(j.Reducers, len(j.Rules.Groups))
		if j.partitionOf, err = j.Rules.For(j.Reducers); err != nil {
			return fmt.Errorf("--reducers: %w", err)
		}
	}
	for _, file := range j.Files {
		splits := file.Cut(splitSize)
		if len(splits) > 1 {
			err := file.Whole().ReadDecoded(ctx, nil, func(text *input.Text) error {
				if text.WasUTF16 {
					splits = []input.Split{file.Whole()}
				}
				return nil
			})
			if err != nil {
				return err
			}
		}
		j.splits = append(j.splits, splits...)
	}
	return nil
}
