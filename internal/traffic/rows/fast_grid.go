package rows

import (
	"bytes"
	"slices"

	"keyroute/internal/offheap"
	"keyroute/internal/text/csv"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/lines"
)

// grid is the cells of some lines. It marks any line that csv.Cells might cut differently.
type grid struct {
	separator string
	lines     []byte
	text      []byte // lines, and the padding after them

	// Cell i lies after starts[i] and before stops[i].
	starts, stops []int32
	// Line j has the cells from firsts[j] up to ends[j]. Both start as views of bounds.
	firsts, ends, bounds []int32

	fallback    []bool // by line
	anyFallback bool

	cleaner    csv.Cells
	spans      []decimal.Span
	cellBuffer []int32 // holds starts and stops when they differ from the index's marks
	endBuffer  []int32
}

// load takes the cells of an index.
func (g *grid) load(index *lines.Index, separator string) {
	g.separator, g.lines = separator, index.Text
	g.text = index.Text[:len(index.Text)+offheap.Padding]
	g.starts, g.stops = index.Marks, index.Marks[1:]
	g.bounds = append(append(g.bounds[:0], 0), index.Ends...)
	g.firsts, g.ends = g.bounds[:len(index.Ends)], g.bounds[1:]
	g.fallback = append(g.fallback[:0], make([]bool, len(index.Ends))...)
	g.anyFallback = false
	g.cleaner.Reset()

	if len(index.Marks) > lines.MaxCells { // only a line that is indexed alone can be so wide
		g.markFallback(0)
	}
	line := 0
	for _, offset := range index.Doubtful {
		line = g.markLineAt(index, line, int(offset))
	}
	if separator == csv.Spaces {
		g.joinSpaces()
		g.markLinesWithTabs(index)
	} else if len(separator) > 1 && len(index.Doubtful) == 0 {
		g.skipSeparators()
	}
}

func (g *grid) markFallback(line int) {
	g.fallback[line] = true
	g.anyFallback = true
}

// markLineAt marks the line that holds an offset, which is from or a later one, and returns it.
func (g *grid) markLineAt(index *lines.Index, from, offset int) (line int) {
	for line = from; line < len(index.Ends); line++ {
		if int(index.Marks[index.Ends[line]]) >= offset {
			g.markFallback(line)
			break
		}
	}
	return line
}

func (g *grid) markLinesWithTabs(index *lines.Index) {
	for line, from := 0, 0; index.HasWatched; from = int(index.Marks[index.Ends[line]]) {
		at := bytes.IndexByte(g.lines[from:], '\t')
		if at < 0 {
			return
		}
		line = g.markLineAt(index, line, from+at)
	}
}

func (g *grid) span(cell int32) decimal.Span {
	return decimal.Span{At: g.starts[cell] + 1, Len: g.stops[cell] - g.starts[cell] - 1}
}

func (g *grid) textOf(span decimal.Span) []byte { return g.text[span.At:][:span.Len] }

// clean returns a cell without its padding and quotes. It lasts until the next load.
func (g *grid) clean(span decimal.Span) []byte { return g.cleaner.Clean(g.textOf(span), g.separator) }

// startsWithText reports whether a cell is surely not empty, even once it is cleaned.
func (g *grid) startsWithText(cell int32) bool {
	start, stop := g.starts[cell]+1, g.stops[cell]
	if start < stop && g.text[start] > '"' {
		return true
	}
	return start+1 < stop && g.text[start+1] > '"' // after a space or a quote
}

// lastText returns where some cells end, without the empty ones at their end.
func (g *grid) lastText(first, end int32) int32 {
	for end > first && !g.startsWithText(end-1) && len(g.clean(g.span(end-1))) == 0 {
		end--
	}
	return end
}

// ownEnds copies ends, so that they can be changed.
func (g *grid) ownEnds() {
	g.endBuffer = append(g.endBuffer[:0], g.ends...)
	g.ends = g.endBuffer
}

// column returns the span of each line's cell in a column, which last until the next call.
// For a line that is too narrow, and so is marked already, that is some other cell or none.
func (g *grid) column(column int) []decimal.Span {
	anchors, shift := g.ends, column
	if column > 0 {
		anchors, shift = g.firsts, column-1
	}
	g.spans = resize(g.spans, len(anchors))
	findSpans(g.spans, anchors, int32(shift), g.starts, g.stops)
	return g.spans
}

// Inlined, findSpans would share its caller's registers and spill.
//
//go:noinline
func findSpans(spans []decimal.Span, anchors []int32, shift int32, starts, stops []int32) {
	spans, starts = spans[:len(anchors)], starts[:len(stops)]
	for line, anchor := range anchors {
		var span decimal.Span
		if cell := uint(uint32(anchor + shift)); cell < uint(len(stops)) {
			span = decimal.Span{At: starts[cell] + 1, Len: stops[cell] - starts[cell] - 1}
		}
		spans[line] = span
	}
}

// newCells returns space for starts and stops that differ from the index's.
func (g *grid) newCells() (starts, stops []int32) {
	n := len(g.stops)
	g.cellBuffer = slices.Grow(g.cellBuffer[:0], 2*n)[:2*n]
	return g.cellBuffer[:n], g.cellBuffer[n:]
}

// skipSeparators starts each cell after the last byte of a long separator.
func (g *grid) skipSeparators() {
	starts, _ := g.newCells()
	marks, extra := g.starts[:len(starts)], int32(len(g.separator)-1)
	for cell, mark := range marks {
		starts[cell] = mark + extra
	}
	for _, first := range g.firsts {
		starts[first] = marks[first]
	}
	g.starts = starts
}

// joinSpaces makes a run of spaces count as one separator.
func (g *grid) joinSpaces() {
	if anyAdjacent(g.starts) {
		g.dropEmptyCells()
	}
	// A BOM before a space would count as a cell.
	for line, end := range g.ends {
		if first := g.firsts[line]; first < end && g.text[g.starts[first]+1] == lines.BOM[0] {
			g.markFallback(line)
		}
	}
}

// anyAdjacent reports whether two marks have nothing between them. Their distance less 2 is then negative.
func anyAdjacent(marks []int32) bool {
	var signs int32
	for ; len(marks) > 4; marks = marks[4:] {
		signs |= (marks[1] - marks[0] - 2) | (marks[2] - marks[1] - 2) | (marks[3] - marks[2] - 2) | (marks[4] - marks[3] - 2)
	}
	for ; len(marks) > 1; marks = marks[1:] {
		signs |= marks[1] - marks[0] - 2
	}
	return signs < 0
}

// dropEmptyCells stores every cell, and keeps it by moving on, so that the loop has no branch.
func (g *grid) dropEmptyCells() {
	marks := g.starts
	starts, stops := g.newCells()
	var cell, kept int32
	for line, end := range g.bounds {
		for ; cell < end; cell++ {
			starts[kept], stops[kept] = marks[cell], marks[cell+1]
			hasText := uint32(marks[cell]+1-marks[cell+1]) >> 31
			kept += int32(hasText)
		}
		g.bounds[line] = kept
	}
	g.starts, g.stops = starts[:kept], stops[:kept]
}
