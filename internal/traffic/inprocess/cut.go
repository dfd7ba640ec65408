package inprocess

import (
	"bytes"
	"context"
	"io"
	"sync"

	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/codec"
	"keyroute/internal/text/csv"
	"keyroute/internal/text/lines"
	"keyroute/internal/traffic/rows"
)

// splitSize is small so that the workers finish together. A split costs only an open file.
var splitSize int64 = 8 << 20

// split is the input of a map task.
type split struct {
	input.Split
	layout *rows.Layout // of its file; nil if the split starts the file, and so can choose it
	// mayEndInCell is set if the next split may start inside a quoted cell.
	mayEndInCell bool
}

// cut divides a file into splits. If there are several, it reads the file's head for the later ones.
func (j *Job) cut(ctx context.Context, file input.File) ([]split, error) {
	whole := []split{{Split: file.Whole()}}
	pieces := file.Cut(splitSize)
	if len(pieces) == 1 {
		return whole, nil
	}
	var layout *rows.Layout
	var mustStayWhole bool
	err := file.Whole().ReadDecoded(ctx, nil, func(text *input.Text) (err error) {
		// Only the first split would see a byte order mark that overrules the flag.
		mustStayWhole = text.IsUTF16(j.Options.Encoding) || text.HadBOM && j.Options.Encoding != nil
		layout, err = rows.ChooseLayout(&j.Options, rows.Source{Place: rows.Place{File: file.Path}, HadBOM: text.HadBOM}, text)
		return err
	})
	if err != nil || mustStayWhole {
		return whole, err
	}
	// A compressed file cannot be cut at a chosen line. So it stays whole if its first rows have cells of several lines.
	isCompressed := codec.Compressed(file.Path)
	if isCompressed && layout.HasLongRecords {
		return whole, nil
	}
	if csv.AllowsQuotes(layout.Separator()) && !isCompressed {
		if pieces, err = j.moveToRecords(ctx, pieces, layout.Separator()[0]); err != nil {
			return nil, err
		}
	}
	splits := make([]split, len(pieces))
	for i, piece := range pieces {
		splits[i] = split{Split: piece, mayEndInCell: isCompressed && i+1 < len(pieces)}
		if i > 0 {
			splits[i].layout = layout
		}
	}
	return splits, nil
}

// moveToRecords moves each cut on to where a record surely starts. It drops a cut near which none is found.
func (j *Job) moveToRecords(ctx context.Context, pieces []input.Split, separator byte) ([]input.Split, error) {
	later := pieces[1:]
	starts := make([]int64, len(later))
	err := j.Each(ctx, len(later), func(ctx context.Context, i int) (err error) {
		starts[i], err = findRecordStart(ctx, later[i], separator)
		return err
	})
	moved := pieces[:1]
	for _, start := range starts {
		// A split starts on the last byte of the line before its own.
		if last := &moved[len(moved)-1]; start-1 > last.Start && start < last.Size {
			last.Length = start - 1 - last.Start
			moved = append(moved, input.Split{File: last.File, Start: start - 1})
		}
	}
	last := &moved[len(moved)-1]
	last.Length = last.Size - last.Start
	return moved, err
}

var searchBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// findRecordStart returns the offset of a line, in or soon after a piece, that is in no quoted cell. It returns 0 if it finds none.
func findRecordStart(ctx context.Context, piece input.Split, separator byte) (offset int64, err error) {
	const step, mostRead = lines.MaxJoined + 8<<10, 8 * lines.MaxJoined
	piece.Length = min(mostRead, piece.Size-piece.Start)
	err = piece.Read(ctx, nil, func(text *input.Text) error {
		seen := searchBuffers.Get().(*bytes.Buffer)
		defer searchBuffers.Put(seen)
		seen.Reset()
		seen.Grow(step + bytes.MinRead)
		for {
			n, err := seen.ReadFrom(io.LimitReader(text, step))
			wholeLines := seen.Bytes()[:bytes.LastIndexByte(seen.Bytes(), '\n')+1]
			if len(wholeLines) == 0 { // they may end in CR alone
				wholeLines = seen.Bytes()[:bytes.LastIndexByte(seen.Bytes()[:max(seen.Len()-1, 0)], '\r')+1]
			}
			if start, isSure := lines.SureRecordStart(wholeLines, separator); isSure {
				offset = text.Offset + int64(start)
			}
			if err != nil || n == 0 || offset > 0 || seen.Len() > mostRead {
				return err
			}
		}
	})
	return offset, err
}
