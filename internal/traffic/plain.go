package traffic

import (
	"bytes"
	"slices"

	"keyroute/internal/decimal"
	"keyroute/internal/lines"
	"keyroute/internal/partition"
	"keyroute/internal/tally"
)

// plainReader fills a batch with one row for each line of an index, and notes
// which lines it is not sure of. Each loop is small enough to stay in registers.
type plainReader struct {
	text []byte
	// Cell i lies after starts[i] and before stops[i].
	// Line j has the cells from bounds[j] up to bounds[j+1].
	starts, stops, bounds []int32
	doubts                []bool
	anyDoubt              bool

	spans    []decimal.Span
	squeezed [2][]int32
}

// read returns which lines it doubts, or nil if there is none.
func (p *plainReader) read(index *lines.Index, separator string, layout *Layout, b *tally.Batch) (doubts []bool) {
	count := len(index.Ends)
	p.text, p.starts, p.stops = index.Text[:len(index.Text)+lines.Slack], index.Marks, index.Marks[1:]
	p.bounds = append(append(p.bounds[:0], 0), index.Ends...)
	p.doubts, p.anyDoubt = append(p.doubts[:0], make([]bool, count)...), false
	if separator == lines.Spaces {
		p.dropEmptyCells()
	}
	for _, odd := range []byte(oddBytes(separator, layout.Separator != "")) {
		p.doubtLinesWith(index, odd)
	}
	key, columns := layout.keyColumn(), layout.Values
	if columns == nil {
		columns = usualValues
		p.checkUsual(key)
	}
	// A line of one cell may have another separator.
	needed := max(2, key, -key, slices.Max(columns), -slices.Min(columns))
	if layout.Values != nil || needed > fullColumns || key < 0 {
		p.checkWidth(needed)
	}
	b.Resize(count, len(columns), layout.TextKey)
	for i, column := range columns {
		p.readValues(column, b.Values[i])
	}
	if layout.TextKey {
		p.readTexts(key, b.Texts)
	} else {
		p.readPhones(key, b.Digits)
	}
	if !p.anyDoubt {
		return nil
	}
	return p.doubts
}

func (p *plainReader) doubt(line int) { p.doubts[line], p.anyDoubt = true, true }

// dropEmptyCells makes a run of spaces count as one separator.
func (p *plainReader) dropEmptyCells() {
	marks := p.starts
	for i := range p.squeezed {
		p.squeezed[i] = slices.Grow(p.squeezed[i][:0], len(marks))[:len(marks)]
	}
	starts, stops := p.squeezed[0], p.squeezed[1]
	var cell, kept int32
	for line, end := range p.bounds {
		for ; cell < end; cell++ {
			starts[kept], stops[kept] = marks[cell], marks[cell+1]
			kept += int32(uint32(marks[cell]+1-marks[cell+1]) >> 31)
		}
		// A BOM before a space would count as a cell.
		if first := p.bounds[max(line-1, 0)]; first < kept && p.text[starts[first]+1] == lines.BOM[0] {
			p.doubt(line - 1)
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
		return "\t\""
	case separator == ",":
		return "\t;\""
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

// checkUsual doubts the lines that may not be in one of the usual layouts.
func (p *plainReader) checkUsual(keyColumn int) {
	text, stops, first := p.text, p.stops, int32(0)
	starts := p.starts[:len(stops)]
	for line, end := range p.bounds[1:] {
		n := int(end - first)
		if first = end; n != fullColumns || stops[end-1]-starts[end-1] == 1 || text[starts[end-1]+1] == ' ' {
			if !p.endsWithStatus(keyColumn, n, end-1) {
				p.doubt(line)
			}
		}
	}
}

func (p *plainReader) endsWithStatus(keyColumn, columns int, last int32) bool {
	if key, ok := position(keyColumn, columns); !ok || key >= columns-3 || columns > fullColumns && p.startsFull(last+1-int32(columns)) {
		return false
	}
	status, ok := decimal.Parse(p.text[p.starts[last]+1:], int(p.stops[last]-p.starts[last]-1))
	return ok && isStatus(status)
}

// startsFull reports whether a wide row may have numbers where the full layout does.
func (p *plainReader) startsFull(first int32) bool {
	return !slices.ContainsFunc(p.starts[first+categoryColumn:first+fullColumns], func(start int32) bool {
		c := p.text[start+1]
		return c-'0' > 9 && c != ' ' && c != '"'
	})
}

func (p *plainReader) checkWidth(needed int) {
	for line, end := range p.bounds[1:] {
		if int(end-p.bounds[line]) < needed {
			p.doubt(line)
		}
	}
}

// column returns the span of each line's cell in a column. For a line that is too
// narrow, and so doubted already, that is some other cell or none.
func (p *plainReader) column(column int) []decimal.Span {
	anchors, shift := p.bounds[1:], column
	if column > 0 {
		anchors, shift = p.bounds[:len(anchors)], column-1
	}
	p.spans = slices.Grow(p.spans[:0], len(anchors))[:len(anchors)]
	findSpans(p.spans, anchors, int32(shift), p.starts, p.stops)
	return p.spans
}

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

func (p *plainReader) readValues(column int, values []uint64) {
	if decimal.ParseValues(p.text, p.column(column), values) {
		return
	}
	for line, value := range values {
		if value == decimal.NoValue {
			p.doubt(line)
		}
	}
}

func (p *plainReader) readPhones(column int, phones []decimal.Key) {
	spans := p.column(column)
	decimal.ParseKeys(p.text, spans, phones)
	for line, phone := range phones {
		if phone.Len() == mobileDigits {
			continue
		}
		digits := p.text[spans[line].At:][:phone.Len()]
		if code := countryCode(digits); code > 0 {
			phones[line] = decimal.ParseKey(digits[code:])
		} else if len(digits) < minPhoneDigits || p.mayBeMobile(p.bounds[line]+defaultKey) {
			p.doubt(line)
		}
	}
}

// mayBeMobile is true of every cell that isMobile accepts, and of few others.
func (p *plainReader) mayBeMobile(cell int32) bool {
	if int(cell) >= len(p.stops) {
		return false
	}
	text := p.text[p.starts[cell]+1 : p.stops[cell]]
	return len(text) >= mobileDigits && !slices.ContainsFunc(text, func(c byte) bool { return c > '9' || c == '.' })
}

func (p *plainReader) readTexts(column int, keys [][]byte) {
	for line, span := range p.column(column) {
		key := p.text[span.At:][:span.Len]
		if keys[line] = key; len(key) == 0 || key[0] == ' ' || key[0] == lines.BOM[0] || key[len(key)-1] == ' ' || partition.IsRoute(key) {
			p.doubt(line)
		}
	}
}
