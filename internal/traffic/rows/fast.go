package rows

import (
	"bytes"

	"keyroute/internal/hadoop/route"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/phone"
	"keyroute/internal/traffic/period"
)

// fastPath reads rows a column at a time, straight off an index of the text.
//
// Nearly every cell is plain: bare digits between separators. So a column is first read as if all
// were, several at once. Any other cell, such as 2481.0 or +86138…, then goes through the rules for
// its kind, and costs only itself. The fast path never rejects a line. It marks those that have a
// bad cell or a doubtful width, and they fall back to rowReader.
type fastPath struct {
	rules *rowReader
	grid

	numericNulls []uint64
	numbers      []uint64
	bareSpans    []decimal.Span
	dateSpans    []decimal.Span
	scaled       decimal.ScaledParser

	// For conditions.
	isLeftOut []bool // by line of the index
	keptLines []int
	keptCells []int32
}

func newFastPath(rules *rowReader) *fastPath {
	p := &fastPath{rules: rules}
	for _, null := range rules.Nulls {
		if number, problem := parseScaled([]byte(null), rules.Decimals); problem == "" {
			p.numericNulls = append(p.numericNulls, number)
		}
	}
	return p
}

// read fills a batch from the lines of an index. It leaves out those that a condition fails on.
// It returns which rows of the batch must fall back, or nil if none must.
func (p *fastPath) read(index *lines.Index, separator string, b *batch) (fallback []bool) {
	l := p.rules.layout
	p.load(index, separator)
	if len(l.tests) == 0 {
		p.checkShapes(l)
	} else {
		p.findLeftOut(l.tests)
		p.checkShapes(l)
		p.dropLeftOut()
	}
	if b.reset(p.rules.Options, len(p.ends)); b.size == 0 {
		return nil
	}
	for i, column := range l.values {
		p.readValues(column, p.rules.placesOf(i), b.values[i])
	}
	texts := b.texts
	for part, column := range l.keys {
		if part == 0 && !p.rules.TextKey {
			p.readPhones(column, b.phones)
			continue
		}
		p.readTexts(part, column, texts[0])
		texts = texts[1:]
	}
	switch len(l.times) {
	case 1:
		p.readTimes(l.times[0], b.periods)
	case 2:
		p.readJoinedTimes(l.times[0], l.times[1], b.periods)
	}
	if !p.anyFallback {
		return nil
	}
	return p.fallback
}

// bare takes off what an export puts around every number of a column: a space, quotes, or .0.
// That only spares the cells a turn through the rules, so the first decides whether it is worth doing.
func (p *fastPath) bare(spans []decimal.Span) []decimal.Span {
	p.bareSpans = resize(p.bareSpans, len(spans))
	if bareNumbers(p.text, spans[:1], p.bareSpans); p.bareSpans[0] == spans[0] {
		return spans
	}
	bareNumbers(p.text, spans, p.bareSpans)
	return p.bareSpans
}

func bareNumbers(text []byte, spans, bare []decimal.Span) {
	bare = bare[:len(spans)]
	for line, span := range spans {
		start, end := span.At, span.At+span.Len
		if start < end && text[start] == ' ' {
			start++
		}
		if text[start] == '"' && end-start > 2 && text[end-1] == '"' {
			start, end = start+1, end-1
		}
		// The length is tested last, since it varies from row to row and would mispredict.
		if end > 2 && text[end-2] == '.' && text[end-1] == '0' && end-start > 2 {
			end -= 2
		}
		bare[line] = decimal.Span{At: start, Len: end - start}
	}
}

func (p *fastPath) readValues(column, places int, values []uint64) {
	spans := p.column(column)
	var allPlain bool
	if places > 0 {
		allPlain = p.scaled.Parse(p.text, p.bare(spans), places, values)
	} else {
		allPlain = decimal.ParseValues(p.text, p.bare(spans), values)
	}
	for _, null := range p.numericNulls {
		for line, value := range values {
			if value == null {
				values[line], allPlain = decimal.NoValue, false
			}
		}
	}
	if allPlain {
		return
	}
	for line, value := range values {
		if value != decimal.NoValue {
			continue
		}
		var problem string
		if values[line], problem = p.rules.readValue(p.clean(spans[line]), places); problem != "" {
			p.markFallback(line)
		}
	}
}

func (p *fastPath) readPhones(column int, phones []decimal.Key) {
	spans := p.column(column)
	decimal.ParseKeys(p.text, p.bare(spans), phones)
	allMobile := true
	for line, number := range phones {
		if number.Len() == phone.MobileDigits {
			continue
		}
		if !phone.IsNormal(number) {
			cell := p.textOf(spans[line])
			if !hasPlainEdges(cell) {
				cell = p.clean(spans[line])
			}
			number = phone.Parse(cell)
			phones[line] = number
		}
		if number == 0 {
			p.markFallback(line)
		}
		allMobile = allMobile && number.Len() == phone.MobileDigits
	}
	if !allMobile && p.rules.layout.assumedKey {
		p.checkNeighbours(phones)
	}
}

// checkNeighbours marks the lines that have a mobile number beside a key that is none.
func (p *fastPath) checkNeighbours(phones []decimal.Key) {
	for _, column := range keyNeighbours {
		for line, span := range p.column(column) {
			if span.Len < phone.MobileDigits || phones[line].Len() == phone.MobileDigits {
				continue
			}
			cell := p.textOf(span)
			if !hasPlainEdges(cell) {
				cell = p.clean(span)
			} else if len(cell) != phone.MobileDigits {
				continue
			}
			if phone.IsMobile(decimal.ParseKey(cell)) || bytes.HasPrefix(cell, lines.BOM) {
				p.markFallback(line)
			}
		}
	}
}

func (p *fastPath) readTexts(part, column int, texts [][]byte) {
	mustSearch := p.mayHoldForbiddenBytes()
	for line, span := range p.column(column) {
		text := p.textOf(span)
		if mustSearch || !hasPlainEdges(text) || route.IsField(text) {
			var problem string
			startsWithBOM := bytes.HasPrefix(text, lines.BOM)
			if text, problem = p.rules.readText(part, p.clean(span)); problem != "" || startsWithBOM || isDirectiveName(text) {
				p.markFallback(line)
			}
		}
		texts[line] = text
	}
}

// mayHoldForbiddenBytes reports whether any cell of the lines may have bytes that a key cannot.
func (p *fastPath) mayHoldForbiddenBytes() bool {
	holds := func(c byte) bool { return p.separator != string(c) && bytes.IndexByte(p.lines, c) >= 0 }
	return holds('\t') ||
		p.rules.IsCompound() && (holds(0) || holds(KeyJoiner)) ||
		p.rules.Encoding != nil && bytes.Contains(p.lines, replacement)
}

// hasPlainEdges reports whether a cell has text, and no blank, quote, bracket, apostrophe or BOM to be taken off.
func hasPlainEdges(cell []byte) bool {
	return len(cell) > 0 && cell[0] > '\'' && cell[0] != lines.BOM[0] && cell[0] != '[' && cell[len(cell)-1] > ' '
}

func (p *fastPath) readTimes(column int, periods []period.Period) {
	spans, clock := p.column(column), p.rules.clock()
	p.numbers = resize(p.numbers, len(spans))
	decimal.ParseValues(p.text, spans, p.numbers)
	for line, number := range p.numbers {
		var err error
		switch cell := p.textOf(spans[line]); {
		case number != decimal.NoValue && cell[0] != '0' && p.rules.TimeFormat == nil:
			periods[line], err = clock.OfNumber(number)
		case hasPlainEdges(cell):
			periods[line], err = clock.Parse(cell)
		default:
			periods[line], err = clock.Parse(p.clean(spans[line]))
		}
		if err != nil {
			p.markFallback(line)
		}
	}
}

func (p *fastPath) readJoinedTimes(dateColumn, clockColumn int, periods []period.Period) {
	p.dateSpans = append(p.dateSpans[:0], p.column(dateColumn)...)
	clock := p.rules.clock()
	for line, span := range p.column(clockColumn) {
		date, timeOfDay := p.textOf(p.dateSpans[line]), p.textOf(span)
		if !hasPlainEdges(date) || !hasPlainEdges(timeOfDay) {
			date, timeOfDay = p.clean(p.dateSpans[line]), p.clean(span)
		}
		var err error
		if periods[line], err = clock.ParseJoined(date, timeOfDay); err != nil {
			p.markFallback(line)
		}
	}
}
