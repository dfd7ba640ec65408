package rows

import (
	"bytes"
	"slices"

	"keyroute/internal/offheap"
	"keyroute/internal/text/csv"
	"keyroute/internal/text/lines"
)

// grid is the cells of some lines. An index knows only where the separators are, so a grid
// also takes off quotes and joins spaces. It marks any line that csv.Cells might cut differently.
type grid struct {
	text []byte
	// Cell i lies after starts[i] and before stops[i].
	// Line j has the cells from bounds[j] up to bounds[j+1].
	starts, stops, bounds []int32

	fallback    []bool // by line
	anyFallback bool

	buffer []int32 // holds starts and stops when they differ from the index's marks
}

// load takes the cells of an index. isFixed says that a semicolon or comma does not change the separator.
func (g *grid) load(index *lines.Index, separator string, isFixed bool) {
	g.text = index.Text[:len(index.Text)+offheap.Padding]
	g.starts, g.stops = index.Marks, index.Marks[1:]
	g.bounds = append(append(g.bounds[:0], 0), index.Ends...)
	g.fallback = append(g.fallback[:0], make([]bool, len(index.Ends))...)
	g.anyFallback = false
	if len(index.Marks) > lines.MaxCells { // only a line that is indexed alone can be so wide
		g.markFallback(0)
	}
	if separator == csv.Spaces {
		g.joinSpaces()
	} else if (separator == "," || separator == ";") && bytes.IndexByte(index.Text, '"') >= 0 {
		g.dropQuotes()
	}
	for _, special := range []byte(specialBytes(separator, isFixed)) {
		g.markLinesWith(index, special)
	}
}

func (g *grid) markFallback(line int) {
	g.fallback[line] = true
	g.anyFallback = true
}

func (g *grid) isEmpty(cell int32) bool { return g.stops[cell]-g.starts[cell] == 1 }

// newCells returns space for starts and stops that differ from the index's.
func (g *grid) newCells() (starts, stops []int32) {
	n := len(g.stops)
	g.buffer = slices.Grow(g.buffer[:0], 2*n)[:2*n]
	return g.buffer[:n], g.buffer[n:]
}

// dropQuotes takes the quotes off cells, and marks the lines that have any other quotes.
func (g *grid) dropQuotes() {
	text, marks := g.text, g.starts
	starts, stops := g.newCells()
	for line, end := range g.bounds[1:] {
		quotes := bytes.Count(text[marks[g.bounds[line]]+1:marks[end]], []byte{'"'})
		for cell := g.bounds[line]; cell < end; cell++ {
			start, stop := marks[cell], marks[cell+1]
			if stop-start > 2 && text[start+1] == '"' && text[stop-1] == '"' {
				start, stop = start+1, stop-1
				quotes -= 2
			}
			starts[cell], stops[cell] = start, stop
		}
		if quotes != 0 {
			g.markFallback(line)
		}
	}
	g.starts, g.stops = starts, stops
}

// joinSpaces makes a run of spaces count as one separator.
func (g *grid) joinSpaces() {
	if anyAdjacent(g.starts) {
		g.dropEmptyCells()
	}
	// A BOM before a space would count as a cell.
	for line, end := range g.bounds[1:] {
		if first := g.bounds[line]; first < end && g.text[g.starts[first]+1] == lines.BOM[0] {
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

// specialBytes returns the bytes that may give a line other cells than the index says.
func specialBytes(separator string, isFixed bool) string {
	switch {
	case len(separator) > 1:
		return "\n" // every line: the index knows only the separator's first byte
	case separator == "\t":
		return ""
	case separator == ";" || isFixed:
		return "\t"
	case separator == ",":
		return "\t;"
	}
	return "\t;,"
}

func (g *grid) markLinesWith(index *lines.Index, special byte) {
	lineEnd := func(line int) int { return int(index.Marks[index.Ends[line]]) }
	for line, from := 0, 0; ; from = lineEnd(line) + 1 {
		at := bytes.IndexByte(index.Text[from:], special)
		if at < 0 {
			return
		}
		for lineEnd(line) < from+at {
			line++
		}
		g.markFallback(line)
	}
}
