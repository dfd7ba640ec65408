package streaming

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"keyroute/internal/codec"
	"keyroute/internal/input"
)

// Input says what a job reads, and how its records reach the mapper.
type Input struct {
	// KeySeparator cuts a line into key and value. Without one, the key is the line's offset.
	KeySeparator string
	IgnoreKey    bool
	MapSeparator string // between key and value on a mapper's stdin
	LinesPerMap  int    // 0 to split by size

	patterns                  []string
	recursive                 bool
	maps, minSplit, blockSize int64
}

func readInput(o Options, r *reader) Input {
	in := Input{
		MapSeparator: r.separator(mapInputProperty),
		patterns:     o["input"],
		recursive:    r.flag(recursiveProperty, false),
		maps:         max(r.number(mapsProperty, 2, 0), 1),
		minSplit:     r.number(minSplitProperty, 1, 0),
		blockSize:    r.number(blockSizeProperty, r.number(localBlockProperty, 128<<20, 1), 1),
	}
	class := o.first("inputformat")
	switch strings.TrimPrefix(class, mapredPackage+".") {
	case "", "TextInputFormat":
		in.IgnoreKey = true
	case "KeyValueTextInputFormat":
		// Hadoop keeps the low byte of the first character.
		in.KeySeparator = string([]byte{byte([]rune(r.separator(keyValueProperty))[0])})
	default:
		if class != nLineFormat {
			r.fail("-inputformat %s %s; the known ones are TextInputFormat, KeyValueTextInputFormat and %s", class, needsJVM, nLineFormat)
		}
		in.LinesPerMap = int(r.number(linesPerMapProperty, 1, 1))
	}
	in.IgnoreKey = r.flag(ignoreKeyProperty, in.IgnoreKey)
	return in
}

// Files lists the input files.
func (in *Input) Files() ([]input.File, error) {
	files, err := input.Glob(strings.Join(in.patterns, ","), in.recursive)
	if errors.As(err, &input.NestedError{}) {
		return nil, fmt.Errorf("%w: name its files with a glob, or pass -D %s=true", err, recursiveProperty)
	}
	return files, err
}

// maxSplits refuses, before any work, a job that would start more processes than it could finish.
const maxSplits = 1_000_000

// Splits cuts files as Hadoop does on a cluster.
func (in *Input) Splits(ctx context.Context, files []input.File) (splits []input.Split, err error) {
	size := max(in.minSplit, 1, min(input.TotalSize(files)/in.maps, in.blockSize))
	tooMany := fmt.Errorf("the job has more than %d splits: raise %s or %s", maxSplits, minSplitProperty, linesPerMapProperty)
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
