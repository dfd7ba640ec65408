package rows

import (
	"bytes"
	"fmt"
	"slices"

	"keyroute/internal/text/csv"
)

// A line whose chosen cells hold a key and numbers is a row, wherever it stands. But a header may do the
// choosing. So the header is found first. The lines above the first row, good or bad, are then the headings.

// readHeadings returns the layout of a file that starts with a sample. byFlags is the layout if it has no header.
func (r *rowReader) readHeadings(source *Source, byFlags *Layout, sample [][]byte) (layout *Layout, err error) {
	r.layout = byFlags
	above, firstRow := r.findFirstRow(source, sample)
	h := r.pickHeader(source, above, sample[firstRow:])
	switch {
	case h == nil && byFlags.header == nil && r.names() != nil && len(sample)-firstRow+len(above) > 0:
		return nil, fmt.Errorf("%s has no header above its first row, so no column is named %q\ncure: give one with --header, or the columns by number; or pass --separator if the header has an unusual one", source.File, r.names()[0])
	case h == nil:
		byFlags.headLines = firstRow
		return byFlags, nil
	case byFlags.header != nil && !h.hasNamesOf(byFlags.header):
		return nil, h.differsFromFlag()
	}
	if r.layout, err = r.under(h); err != nil {
		return nil, err
	}
	r.layout.headLines = r.firstRowAbove(source, h, sample[:firstRow])
	return r.layout, nil
}

// findFirstRow returns the index of the first row below any header, and the lines of text above it.
func (r *rowReader) findFirstRow(source *Source, sample [][]byte) (above []*header, firstRow int) {
	given := r.layout.header
	firstRow = len(sample)
	for i, line := range sample {
		verdict, f := r.read(line)
		if verdict == used && (r.layout.header != nil || !isComment(line)) {
			return above, min(firstRow, i)
		}
		h := r.parseHeader(source.lineAt(i), line)
		switch {
		case verdict == blank || h.isRuler() && verdict == bad && f.cause != notText:
		case h.isKnown(r.Options, given) && (!h.isComment || h.isFields || r.layout.header == given):
			above, firstRow = append(above, h), len(sample) // what seemed a bad row may be a title with a number in it
			if layout, err := r.under(h); err == nil {
				r.layout = layout
			}
		case verdict == bad && r.isOnlyComment(line):
		case verdict == used || f.cause == notText || r.isBadRow(line) || r.isRowOfAnyLayout(h, sample[i+1:]):
			if firstRow = min(firstRow, i); r.layout.header != given || h.hasMobile {
				return above, firstRow
			}
		case firstRow == len(sample):
			above = append(above, h)
		}
	}
	return above, firstRow
}

// isBadRow reports whether the line just read has data where a row would, and so is no title.
func (r *rowReader) isBadRow(line []byte) bool {
	cells := r.cells
	if r.layout.standard && len(cells) != fullWidth {
		cells = csv.TrimEmpty(cells)
	}
	key := cellIn(cells, r.layout.keys[0])
	hasTextKey := r.TextKey && r.layout.header != nil && len(cells) > 1 && len(key) > 0
	switch {
	case r.roleOf(string(key)) == phoneRole: // as in "phone,4G up,4G down"
		return false
	case r.layout.header == nil && r.names() != nil: // the columns are not known yet
		return slices.ContainsFunc(cells, isNumeric)
	case hasTextKey || isPhone(key) || holdsMobile(line):
		return true
	case r.TextKey && r.layout.separator == csv.Spaces && (!lacksLeadingDigit(line) || bytes.ContainsAny(line, `"[`)): // a piece of a server's log
		return true
	}
	isSentence := r.separator != r.layout.separator // among lines with tabs
	return r.fitsAnotherSeparator(line) || slices.ContainsFunc(r.layout.values, func(column int) bool {
		value := cellIn(cells, column)
		return isNumeric(value) || isNull(value) || !isSentence && !lacksLeadingDigit(value)
	})
}

// firstRowAbove returns the index of the first row above a header, as where files were joined, or else the number of headings.
func (r *rowReader) firstRowAbove(source *Source, h *header, headings [][]byte) int {
	for i, line := range headings[:h.place.Line-1] {
		if verdict, _ := r.read(line); verdict == used || r.isRowOfAnyLayout(r.parseHeader(source.lineAt(i), line), headings[max(i-1, 0):i], headings[i+1:]) {
			return i
		}
	}
	return len(headings)
}

// isRowOfAnyLayout reports whether a line has a key and enough numbers in other columns than the chosen ones.
// So has many a sentence. Between spaces, a line beside it must therefore be as wide.
func (r *rowReader) isRowOfAnyLayout(line *header, beside ...[][]byte) bool {
	isAsWide := func(lines [][]byte) bool {
		return len(lines) > 0 && r.parseHeader(Place{}, lines[0]).width == line.width
	}
	hasData := (r.TextKey || line.hasMobile) && line.numbers >= len(r.layout.values) && line.width > 2
	return hasData && !line.isComment && (line.separator != csv.Spaces || slices.ContainsFunc(beside, isAsWide))
}

// pickHeader tells the header from the titles: the last line of known names, or else of the rows' shape. It returns nil if there is none.
func (r *rowReader) pickHeader(source *Source, above []*header, rows [][]byte) *header {
	width, separator := r.commonestWidth(rows), r.layout.separator
	allNumbered := r.Keys != nil && r.Values != nil && r.names() == nil && r.Header == ""
	var shaped *header
	for _, h := range slices.Backward(above) {
		// Spaces may part a title's words, as in "Mobile upload report", or those within names. Numbered columns need no header.
		isProse := h.separator == csv.Spaces && h.width != width && width > 0 && (separator != csv.Spaces || allNumbered)
		if h.isFields || h.isKnown(r.Options, r.layout.header) && !isProse {
			return h
		}
		if shaped == nil && h.separator == separator && h.namesMostOf(width) && (!allNumbered || h.width <= width) {
			shaped = h
		}
	}
	// A file of one line of names is an empty log. A split of one such line may hold only a title.
	if len(rows) == 0 && len(above) == 1 && above[0].separator != csv.Spaces && source.mayEndWithin(len(r.headText)) {
		return above[0]
	}
	return shaped
}
