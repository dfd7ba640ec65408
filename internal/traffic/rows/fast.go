package rows

import (
	"bytes"
	"slices"

	"keyroute/internal/routing/route"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/lines"
	"keyroute/internal/traffic/period"
)

// fastPath reads rows a column at a time, straight off an index of the text.
//
// Nearly every row is plain: bare digits between single separators, in the file's layout.
// So a batch is filled as if all were, one row for each line. The fast path never rejects a
// line. It marks those that are not plain, and they fall back to rowReader.
// Each loop is small enough to stay in registers.
type fastPath struct {
	*Options
	clock *period.Clock
	grid

	spans   []decimal.Span
	numbers []uint64
}

// read fills a batch from the lines of an index. It returns which lines must fall back, or nil if none must.
func (p *fastPath) read(index *lines.Index, separator string, l *Layout, b *batch) (fallback []bool) {
	p.load(index, separator, p.Separator != "" || l.isCSV() && separator == ",")
	p.checkWidths(l, separator)
	b.reset(p.Options, len(index.Ends))
	for i, column := range l.values {
		p.readValues(column, b.values[i])
	}
	textColumns := l.keys
	if !p.TextKey {
		p.readPhones(l.keys[0], l.assumedKey, b.phones)
		textColumns = l.keys[1:]
	}
	for i, column := range textColumns {
		p.readTexts(column, b.texts[i])
	}
	if p.Per != "" {
		p.readTimes(l.time, b.periods)
	}
	if !p.anyFallback {
		return nil
	}
	return p.fallback
}

// checkWidths marks the lines that may not fit the layout.
func (p *fastPath) checkWidths(l *Layout, separator string) {
	// A line of one cell may have another separator.
	least := max(l.minWidth(), 2)
	switch {
	case l.standard:
		p.checkStandard(l, least, l.typicalWidth(separator))
	case l.byHeader:
		p.checkRange(max(least, l.header.width), len(l.header.names))
	default:
		p.checkRange(least, lines.MaxCells)
	}
}

// checkRange marks the lines with too few cells or too many. One empty cell more is a trailing separator.
func (p *fastPath) checkRange(least, most int) {
	for line, end := range p.bounds[1:] {
		width := int(end - p.bounds[line])
		if width < least || width > most+1 || width > most && !p.isEmpty(end-1) {
			p.markFallback(line)
		}
	}
}

// checkStandard marks all but the full rows and the typical rows, with or without their cells of text.
func (p *fastPath) checkStandard(l *Layout, least, typicalWidth int) {
	if least > fullWidth {
		p.checkRange(least, lines.MaxCells)
	}
	if p.allFull() {
		return
	}
	statuses := p.readNumbers(p.column(-1))
	typicalFits := typicalWidth >= least && valuesFollowKey(l.keys[0], typicalWidth)
	for line, end := range p.bounds[1:] {
		width := int(end - p.bounds[line])
		var fits bool
		switch {
		case width == fullWidth:
			fits = p.startsWithText(end - 1)
		case width == typicalWidth:
			fits = typicalFits && isStatus(statuses[line])
		case width < typicalWidth:
			fits = width >= least && isStatus(statuses[line]) && p.endsInTypicalNumbers(l, width, end-1)
		}
		if !fits {
			p.markFallback(line)
		}
	}
}

// allFull reports whether every line has eleven cells, of which the last is not blank.
func (p *fastPath) allFull() bool {
	want := int32(0)
	for _, end := range p.bounds[1:] {
		want += fullWidth
		if end != want || !p.startsWithText(end-1) {
			return false
		}
	}
	return true
}

func (p *fastPath) startsWithText(cell int32) bool {
	return !p.isEmpty(cell) && p.text[p.starts[cell]+1] != ' '
}

// endsInTypicalNumbers reports whether a row has as many numbers between its key and its status as the typical rows.
func (p *fastPath) endsInTypicalNumbers(l *Layout, width int, status int32) bool {
	key, _ := position(l.keys[0], width)
	if !valuesFollowKey(l.keys[0], width) || key >= width-1-l.typical.numbers {
		return false
	}
	for cell := status - int32(l.typical.numbers); cell < status; cell++ {
		start := p.starts[cell] + 1
		if _, ok := decimal.Parse(p.text[start:], int(p.stops[cell]-start)); !ok {
			return false
		}
	}
	return true
}

// readNumbers returns the number in each span, or decimal.NoValue. They last until the next call.
func (p *fastPath) readNumbers(spans []decimal.Span) []uint64 {
	p.numbers = resize(p.numbers, len(spans))
	decimal.ParseValues(p.text, spans, p.numbers)
	return p.numbers
}

// column returns the span of each line's cell in a column. For a line that is too
// narrow, and so is marked already, that is some other cell or none.
func (p *fastPath) column(column int) []decimal.Span {
	anchors, shift := p.bounds[1:], column
	if column > 0 {
		anchors, shift = p.bounds[:len(anchors)], column-1
	}
	p.spans = slices.Grow(p.spans[:0], len(anchors))[:len(anchors)]
	findSpans(p.spans, anchors, int32(shift), p.starts, p.stops)
	return p.spans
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

func (p *fastPath) textOf(span decimal.Span) []byte { return p.text[span.At:][:span.Len] }

func (p *fastPath) readValues(column int, values []uint64) {
	if decimal.ParseValues(p.text, p.column(column), values) {
		return
	}
	for line, value := range values {
		if value == decimal.NoValue {
			p.markFallback(line)
		}
	}
}

func (p *fastPath) readPhones(column int, assumedKey bool, phones []decimal.Key) {
	spans := p.column(column)
	decimal.ParseKeys(p.text, spans, phones)
	for line, phone := range phones {
		if phone.Len() == mobileDigits {
			continue
		}
		phone, ok := parsePhone(bytes.Trim(p.textOf(spans[line]), " "))
		phones[line] = phone
		if !ok || assumedKey && phone.Len() != mobileDigits {
			p.markFallback(line)
		}
	}
}

func (p *fastPath) readTexts(column int, texts [][]byte) {
	isCompound := p.IsCompound()
	mayBeEmpty := isCompound && !p.TextKey
	for line, span := range p.column(column) {
		text := p.textOf(span)
		texts[line] = text
		if len(text) == 0 {
			if !mayBeEmpty {
				p.markFallback(line)
			}
			continue
		}
		needsTrimming := text[0] == ' ' || text[0] == lines.BOM[0] || text[len(text)-1] == ' '
		if needsTrimming || route.IsField(text) || isCompound && holdsJoiner(text) {
			p.markFallback(line)
		}
	}
}

func (p *fastPath) readTimes(column int, periods []period.Period) {
	spans := p.column(column)
	for line, number := range p.readNumbers(spans) {
		var err error
		if text := p.textOf(spans[line]); number == decimal.NoValue || text[0] == '0' {
			periods[line], err = p.clock.Parse(text)
		} else {
			periods[line], err = p.clock.OfNumber(number)
		}
		if err != nil {
			p.markFallback(line)
		}
	}
}
