package rows

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/failure"
	"keyroute/internal/text/lines"
)

// A file's layout is chosen from its head: the titles, the header and the first rows.
// The head has a fixed size, so that the choice does not depend on how the file is read or split.
const (
	headBytes   = 64 << 10
	sampledRows = 100
)

// ChooseLayout returns the layout of a file, for the splits that do not start with its head.
func ChooseLayout(o *Options, file string, text io.Reader) (*Layout, error) {
	head, err := readHead(text, nil)
	if err != nil {
		return nil, err
	}
	return newRowReader(o).chooseLayout(&Source{Place: Place{File: file}}, head)
}

// readHead reads headBytes, or all of a shorter text, into buffer.
func readHead(text io.Reader, buffer []byte) ([]byte, error) {
	head := bytes.NewBuffer(buffer[:0])
	_, err := head.ReadFrom(io.LimitReader(text, headBytes))
	return head.Bytes(), err
}

// chooseLayout returns the layout of a source that starts with head.
func (r *rowReader) chooseLayout(source *Source, head []byte) (*Layout, error) {
	if err := failure.Check(head); err != nil {
		return nil, fmt.Errorf("%s: %w", source.File, err)
	}
	sample := wholeLines(head)
	layout := r.headerless()
	r.layout = layout
	var err error
	if source.startsFile() {
		if err := refuseBinary(source.File, head); err != nil {
			return nil, err
		}
		layout, err = r.readHeadings(source, sample)
	} else if r.names() != nil {
		err = fmt.Errorf("%s: the flags give columns by name\n%s", source.File, cureForHiddenHeader)
	}
	if err != nil {
		return nil, err
	}
	sample = sample[layout.headLines:]
	sample = sample[:min(len(sample), sampledRows)]
	if err := r.learnFromRows(layout, source.lineAt(layout.headLines), sample); err != nil {
		return nil, source.explain(err)
	}
	if source.HidesHeader && layout.byHeader {
		return nil, layout.neededByOtherTasks()
	}
	return layout, nil
}

// wholeLines cuts a head into lines, less one that goes on past it.
func wholeLines(head []byte) [][]byte {
	all := slices.Collect(lines.All(lines.Normalize(bytes.Clone(head))))
	if len(head) == headBytes {
		return all[:len(all)-1]
	}
	return all
}

// readHeadings finds the first row of a file, and returns the layout that the lines above it give.
func (r *rowReader) readHeadings(source *Source, sample [][]byte) (*Layout, error) {
	var above []*header
	firstRow := len(sample)
	for i, line := range sample {
		verdict, f := r.read(line)
		if verdict == blank {
			continue
		}
		// A sentence may give a long number, as in "Exported 20240301120000".
		isSentence := r.separator == csv.Spaces && lacksLeadingDigit(r.cells[0])
		if verdict == used || holdsMobile(line) && !isSentence {
			firstRow = min(firstRow, i)
			break
		}
		isRow := f.cause == notText || holdsMobile(line) || r.mayBeBadRow()
		h := r.parseHeader(source.lineAt(i), line)
		if h.isKnown(r.Options, nil) {
			// Any line above that seemed a bad row was a title with a number in it.
			isRow, firstRow = false, len(sample)
			if layout, err := r.under(h); err == nil { // the next lines are judged by it
				r.layout = layout
			}
		}
		if isRow {
			firstRow = min(firstRow, i)
		} else if firstRow == len(sample) {
			above = append(above, h)
		}
	}
	layout, err := r.layoutBelow(source, above, sample[firstRow:])
	if err != nil {
		return nil, err
	}
	layout.headLines = firstRow
	return layout, nil
}

// mayBeBadRow reports whether the line just read has data where a row would, and so is no title.
func (r *rowReader) mayBeBadRow() bool {
	cells := r.cells
	if r.layout.header == nil && r.names() != nil { // the columns are not known yet
		return slices.ContainsFunc(cells, isNumeric)
	}
	if r.separator != csv.Spaces && countLeadingDigits(cells) >= 3 { // too many for a title, in whatever form
		return true
	}
	if r.layout.standard && len(cells) != fullWidth {
		cells = csv.TrimEmpty(cells)
	}
	if key, ok := position(r.layout.keys[0], len(cells)); ok && isPhone(cells[key]) {
		return true
	}
	return slices.ContainsFunc(r.layout.values, func(column int) bool {
		i, ok := position(column, len(cells))
		return ok && (isNumeric(cells[i]) || isNull(cells[i]))
	})
}

func countLeadingDigits(cells [][]byte) (count int) {
	for _, cell := range cells {
		if !lacksLeadingDigit(cell) {
			count++
		}
	}
	return count
}

// layoutBelow returns the layout of some rows, given the lines of text above them.
func (r *rowReader) layoutBelow(source *Source, above []*header, rows [][]byte) (*Layout, error) {
	if len(rows) == 0 && len(above) == 0 {
		return r.headerless(), nil
	}
	if h := r.pickHeader(above, rows); h != nil {
		return r.under(h)
	}
	if names := r.names(); names != nil {
		return nil, fmt.Errorf("%s has no header above its first row, so no column is named %q\ncure: give the columns by number, or pass --separator if the header has an unusual one", source.File, names[0])
	}
	return r.headerless(), nil
}

// pickHeader tells the header from the titles. It returns nil if there are only titles.
func (r *rowReader) pickHeader(above []*header, rows [][]byte) *header {
	var separator string
	var width int
	if len(rows) > 0 {
		separator = r.separatorOf(rows[0])
		cells, _ := r.cutter.Cut(rows[0], separator)
		width = len(csv.TrimEmpty(cells))
	}
	for _, h := range slices.Backward(above) {
		// A title may happen to use known words, as in "Mobile upload report".
		isProse := h.separator == csv.Spaces && separator != csv.Spaces && h.width != width
		if h.isKnown(r.Options, nil) && (!isProse || len(rows) == 0) {
			return h
		}
	}
	for _, h := range slices.Backward(above) {
		if h.separator == separator && h.namesMostOf(width) {
			return h
		}
	}
	return nil
}

// namesMostOf reports whether a line of unknown words has the shape of a header over rows of some width.
func (h *header) namesMostOf(width int) bool {
	if h.separator == csv.Spaces {
		return h.width == width && width > 1 && !h.hasNumber
	}
	return 3*h.named >= 2*width
}
