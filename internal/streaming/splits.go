package streaming

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/codec"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/text/lines"
)

// listFiles lists the input files.
func listFiles(in *jobconf.Input, match input.Matcher) ([]input.File, error) {
	files, err := match.Glob(strings.Join(in.Patterns, ","), in.Recursive)
	if errors.As(err, &input.NestedError{}) {
		return nil, fmt.Errorf("%w: name its files with a glob, or pass -D %s=true", err, jobconf.RecursiveProperty)
	}
	return files, err
}

// mapSplit is the input of a map task: one piece of a file, or several under CombineTextInputFormat.
type mapSplit []input.Split

func (s mapSplit) length() (total int64) {
	for _, piece := range s {
		total += piece.Length
	}
	return total
}

func (s mapSplit) String() string {
	if len(s) == 1 {
		return s[0].String()
	}
	return fmt.Sprintf("%s and %d more", s[0], len(s)-1)
}

func (s mapSplit) hasStream() bool {
	return slices.ContainsFunc(s, func(piece input.Split) bool { return piece.Stream })
}

func (s mapSplit) checkUnchanged() error {
	for _, piece := range s {
		if err := piece.CheckUnchanged(); err != nil {
			return err
		}
	}
	return nil
}

// locate returns the file and line number of the split's line at index, which counts from 0.
func (s mapSplit) locate(ctx context.Context, index int64) (path string, line int64, err error) {
	for ; len(s) > 1; s = s[1:] {
		count, err := countLines(ctx, s[0])
		if err != nil {
			return "", 0, err
		}
		if index < count {
			break
		}
		index -= count
	}
	before, err := s[0].LinesBefore(ctx)
	return s[0].Path, before + index + 1, err
}

func countLines(ctx context.Context, piece input.Split) (count int64, err error) {
	err = piece.Read(ctx, nil, func(text *input.Text) error {
		return lines.Each(text, func(block []byte) error {
			count += lines.Count(block)
			return nil
		})
	})
	return count, err
}

// oneEach makes a split of each piece.
func oneEach(pieces []input.Split) []mapSplit {
	splits := make([]mapSplit, len(pieces))
	for i := range pieces {
		splits[i] = pieces[i : i+1]
	}
	return splits
}

// maxSplits refuses, before any work, a job that would start more processes than it could finish.
const maxSplits = 1_000_000

func tooManySplits(property string) error {
	return fmt.Errorf("the job has more than %d splits: raise %s", maxSplits, property)
}

// cutSplits cuts files as Hadoop does on a cluster.
func cutSplits(ctx context.Context, in *jobconf.Input, files []input.File) ([]mapSplit, error) {
	switch {
	case in.LinesPerMap > 0:
		return cutByLines(ctx, files, in.LinesPerMap)
	case in.Combine:
		return combineFiles(files, in.MaxCombined)
	}
	size := max(in.MinSplit, 1, min(input.TotalSize(files)/in.Maps, in.BlockSize))
	if countPieces(files, size) > maxSplits {
		return nil, tooManySplits(jobconf.MinSplitProperty)
	}
	var pieces []input.Split
	for _, file := range files {
		pieces = append(pieces, file.Cut(size)...)
	}
	return oneEach(pieces), nil
}

// countPieces returns about how many pieces of that size the files have.
func countPieces(files []input.File, size int64) (count int64) {
	for _, file := range files {
		if file.Splittable() {
			count += max(file.Size/size, 1)
		} else {
			count++
		}
	}
	return count
}

// cutByLines is NLineInputFormat. It counts the splits first, so that too many take no memory.
func cutByLines(ctx context.Context, files []input.File, linesPerMap int) ([]mapSplit, error) {
	var total int64
	for _, file := range files {
		if file.Stream || codec.Compressed(file.Path) {
			return nil, fmt.Errorf("NLineInputFormat cannot split %s: give it a plain file", file.Path)
		}
		count, err := countLines(ctx, file.Whole())
		if err != nil {
			return nil, err
		}
		if count > 0 {
			total += 1 + (count-1)/int64(linesPerMap)
		}
		if total > maxSplits {
			return nil, tooManySplits(jobconf.LinesPerMapProperty)
		}
	}
	pieces := make([]input.Split, 0, total)
	for _, file := range files {
		more, err := file.CutLines(ctx, linesPerMap)
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, more...)
	}
	return oneEach(pieces), nil
}

// combineFiles is CombineTextInputFormat on a cluster of one node.
// A split takes pieces until it has maxSize bytes, or takes them all if maxSize is 0.
func combineFiles(files []input.File, maxSize int64) (splits []mapSplit, err error) {
	maxSize = cmp.Or(maxSize, math.MaxInt64)
	if countPieces(files, maxSize) > maxSplits {
		return nil, tooManySplits(jobconf.MaxSplitProperty)
	}
	// No node holds an empty file, so it waits for the last split, which takes what is left over.
	var current, waiting mapSplit
	var size int64 // of current
	isEmpty := func(piece input.Split) bool { return piece.Length == 0 && !piece.Stream }
	for _, file := range files {
		for _, piece := range cutBlocks(file, maxSize) {
			current = append(current, piece)
			size += piece.Length
			if size < maxSize {
				continue
			}
			for _, piece := range current {
				if isEmpty(piece) {
					waiting = append(waiting, piece)
				}
			}
			splits = append(splits, slices.DeleteFunc(current, isEmpty))
			current, size = nil, 0
		}
	}
	if last := slices.Concat(waiting, current); len(last) > 0 {
		splits = append(splits, last)
	}
	return splits, nil
}

// cutBlocks cuts each block of a file into pieces of at most maxSize. The last two share what is left evenly.
func cutBlocks(file input.File, maxSize int64) (pieces []input.Split) {
	if !file.Splittable() || file.Size == 0 {
		return []input.Split{file.Whole()}
	}
	for start := int64(0); start < file.Size; {
		blockLeft := min(file.Size-start, jobconf.HDFSBlockSize-start%jobconf.HDFSBlockSize)
		length := min(blockLeft, maxSize)
		if blockLeft > maxSize && blockLeft/2 < maxSize {
			length = blockLeft / 2
		}
		pieces = append(pieces, input.Split{File: file, Start: start, Length: length})
		start += length
	}
	return pieces
}
