package streaming

import (
	"context"
	"fmt"
	"slices"

	"keyroute/internal/engine/input"
	"keyroute/internal/text/lines"
)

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
