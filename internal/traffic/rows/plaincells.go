package rows

import (
	"bytes"
	"slices"

	"keyroute/internal/text/lines"
)

// This file makes the cells of an index agree with those of csv.Cells, or doubts their line.

// ownCells returns room for cells that differ from the index's.
func (p *plainReader) ownCells() (starts, stops []int32) {
	n := len(p.stops)
	p.own = slices.Grow(p.own[:0], 2*n)[:2*n]
	return p.own[:n], p.own[n:]
}

// dropQuotes takes the quotes off cells, and doubts the lines that have any others.
func (p *plainReader) dropQuotes() {
	text, marks := p.text, p.starts
	starts, stops := p.ownCells()
	for line, end := range p.bounds[1:] {
		quotes := bytes.Count(text[marks[p.bounds[line]]+1:marks[end]], []byte{'"'})
		for cell := p.bounds[line]; cell < end; cell++ {
			start, stop := marks[cell], marks[cell+1]
			if stop-start > 2 && text[start+1] == '"' && text[stop-1] == '"' {
				start, stop, quotes = start+1, stop-1, quotes-2
			}
			starts[cell], stops[cell] = start, stop
		}
		if quotes != 0 {
			p.doubt(line)
		}
	}
	p.starts, p.stops = starts, stops
}

// joinSpaces makes a run of spaces count as one separator.
func (p *plainReader) joinSpaces() {
	if anyNeighbours(p.starts) {
		p.dropEmptyCells()
	}
	// A BOM before a space would count as a cell.
	for line, end := range p.bounds[1:] {
		if first := p.bounds[line]; first < end && p.text[p.starts[first]+1] == lines.BOM[0] {
			p.doubt(line)
		}
	}
}

// anyNeighbours reports whether two marks have nothing between them.
func anyNeighbours(marks []int32) bool {
	var signs int32
	for ; len(marks) > 4; marks = marks[4:] {
		signs |= (marks[1] - marks[0] - 2) | (marks[2] - marks[1] - 2) | (marks[3] - marks[2] - 2) | (marks[4] - marks[3] - 2)
	}
	for ; len(marks) > 1; marks = marks[1:] {
		signs |= marks[1] - marks[0] - 2
	}
	return signs < 0
}

func (p *plainReader) dropEmptyCells() {
	marks := p.starts
	starts, stops := p.ownCells()
	var cell, kept int32
	for line, end := range p.bounds {
		for ; cell < end; cell++ {
			starts[kept], stops[kept] = marks[cell], marks[cell+1]
			kept += int32(uint32(marks[cell]+1-marks[cell+1]) >> 31)
		}
		p.bounds[line] = kept
	}
	p.starts, p.stops = starts[:kept], stops[:kept]
}

// oddBytes returns the bytes that make a line mean something else than the index says.
func oddBytes(separator string, fixed bool) string {
	switch {
	case len(separator) > 1:
		return "\n" // the index knows only its first byte
	case separator == "\t":
		return ""
	case separator == ";" || fixed:
		return "\t"
	case separator == ",":
		return "\t;"
	}
	return "\t;,"
}

func (p *plainReader) doubtLinesWith(index *lines.Index, odd byte) {
	for line, from := 0, 0; ; {
		at := bytes.IndexByte(index.Text[from:], odd)
		if at < 0 {
			return
		}
		for int(index.Marks[index.Ends[line]]) < from+at {
			line++
		}
		p.doubt(line)
		from = int(index.Marks[index.Ends[line]]) + 1
	}
}
