package rows

import (
	"bytes"
	"slices"

	"keyroute/internal/engine/tally"
	"keyroute/internal/offheap"
	"keyroute/internal/routing/route"
	"keyroute/internal/text/csv"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/lines"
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

	spans []decimal.Span
	own   []int32
}

// read returns which lines it doubts, or nil if there is none.
func (p *plainReader) read(index *lines.Index, separator string, layout *Layout, b *tally.Batch) (doubts []bool) {
	count := len(index.Ends)
	p.text, p.starts, p.stops = index.Text[:len(index.Text)+offheap.Padding], index.Marks, index.Marks[1:]
	p.bounds = append(append(p.bounds[:0], 0), index.Ends...)
	p.doubts, p.anyDoubt = append(p.doubts[:0], make([]bool, count)...), false
	if len(index.Marks) > lines.MaxCells {
		p.doubt(0)
	}
	if separator == csv.Spaces {
		p.joinSpaces()
	} else if (separator == "," || separator == ";") && bytes.IndexByte(index.Text, '"') >= 0 {
		p.dropQuotes()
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
	if key, ok := position(keyColumn, columns); !ok || key >= columns-3 || columns >= joinedColumns && p.mayBeTwoRows(last+1-int32(columns), last) {
		return false
	}
	status, ok := decimal.Parse(p.text[p.starts[last]+1:], int(p.stops[last]-p.starts[last]-1))
	return ok && isStatus(status)
}

// mayBeTwoRows is true of every row that checkWide or checkJoined refuses, and of few others.
func (p *plainReader) mayBeTwoRows(first, last int32) bool {
	mayBeNumbers := func(from, to int32) bool {
		return !slices.ContainsFunc(p.starts[from:to], func(start int32) bool { return p.text[start+1] > '9' })
	}
	for phone := first + joinedColumns/2 + 1; phone <= last-3; phone++ {
		if p.stops[phone]-p.starts[phone] > minPhoneDigits && mayBeNumbers(phone-3, phone+1) {
			return true
		}
	}
	return last-first >= fullColumns && mayBeNumbers(first+categoryColumn, first+fullColumns)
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
		if phone.Len() < minPhoneDigits || phone.Len() > mobileDigits {
			phone, _ = parsePhone(bytes.Trim(p.text[spans[line].At:][:spans[line].Len], " "))
		}
		if phones[line] = phone; phone.Len() < minPhoneDigits || phone.Len() != mobileDigits && p.mayBeMobile(p.bounds[line]+defaultKey) {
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
		if keys[line] = key; len(key) == 0 || key[0] == ' ' || key[0] == lines.BOM[0] || key[len(key)-1] == ' ' || route.IsField(key) {
			p.doubt(line)
		}
	}
}
