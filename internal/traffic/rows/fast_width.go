package rows

import (
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/lines"
)

// checkShapes marks the lines that may not fit the layout.
func (p *fastPath) checkShapes(l *Layout) {
	p.checkDirectives(l)
	// A line of one cell may have the other kind of blanks.
	least := max(l.minWidth(), 2)
	switch {
	case l.fixedWidth:
		p.checkRange(max(least, l.header.width), len(l.header.names), l.mostCells)
	case !l.standard || least > fullWidth:
		p.checkRange(least, lines.MaxCells, lines.MaxCells)
	}
	if l.standard && (!l.full || !p.allFull()) {
		p.checkStandard(l, least)
	}
}

// checkRange marks the lines with too few cells or too many. Empty cells at the end may bring them to mostPadded.
func (p *fastPath) checkRange(least, most, mostPadded int) {
	if p.allWithin(least, most) {
		return
	}
	for line, end := range p.ends {
		first := p.firsts[line]
		if width := int(end - first); width < least || width > most && (width > mostPadded || int(p.lastText(first, end)-first) > most) {
			p.markFallback(line)
		}
	}
}

// allWithin reports whether every line has from least to most cells. It has no branch to wait for.
func (p *fastPath) allWithin(least, most int) bool {
	firsts, outside := p.firsts[:len(p.ends)], 0
	for line, end := range p.ends {
		width := int(end - firsts[line])
		outside |= (width - least) | (most - width)
	}
	return outside >= 0
}

// allFull reports whether every line has eleven cells, of which the last is not blank.
func (p *fastPath) allFull() bool {
	text, starts, want := p.text, p.starts, int32(0)
	for _, end := range p.ends {
		want += fullWidth
		// An empty last cell has the line's end for its first byte.
		if end != want || text[starts[want-1]+1] <= '"' && !p.startsWithText(end-1) {
			return false
		}
	}
	return true
}

// checkStandard marks all but the full rows and the typical rows, with or without their cells of text.
// It drops the empty cells after a status, since the values are counted from there.
func (p *fastPath) checkStandard(l *Layout, least int) {
	typicalWidth := l.typicalWidth(p.separator)
	p.ownEnds()
	for line, first := range p.firsts {
		paddedWidth := int(p.ends[line] - first)
		end := p.lastText(first, p.ends[line])
		p.ends[line] = end
		width := int(end - first)
		var fits bool
		switch {
		case paddedWidth == fullWidth && l.full:
			fits = width == fullWidth
		case paddedWidth == fullWidth && width == fullWidth-1, width < least, !valuesFollowKey(l.keys[0], width):
		case width == typicalWidth || width == fullWidth:
			fits = isStatus(p.numberIn(end - 1))
		case width < typicalWidth:
			fits = isStatus(p.numberIn(end-1)) && p.endsInTypicalNumbers(l, width, end-1)
		}
		if !fits {
			p.markFallback(line)
		}
	}
}

// endsInTypicalNumbers reports whether a row has as many numbers between its key and its status as the typical rows.
func (p *fastPath) endsInTypicalNumbers(l *Layout, width int, status int32) bool {
	if key, _ := position(l.keys[0], width); key >= width-1-l.typical.numbers {
		return false
	}
	for cell := status - int32(l.typical.numbers); cell < status; cell++ {
		if p.numberIn(cell) == decimal.NoValue {
			return false
		}
	}
	return true
}

// numberIn returns the whole number in a cell, or decimal.NoValue.
func (p *fastPath) numberIn(cell int32) uint64 {
	span := p.span(cell)
	if number, ok := decimal.Parse(p.text[span.At:], int(span.Len)); ok {
		return number
	}
	if number, ok := parseCommon(p.clean(span)); ok {
		return number
	}
	return decimal.NoValue
}
