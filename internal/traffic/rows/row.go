package rows

import (
	"bytes"
	"fmt"
	"slices"

	"keyroute/internal/routing/route"
	"keyroute/internal/text/csv"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/lines"
)

// rowReader applies every row rule to one line at a time.
type rowReader struct {
	*Layout
	cells csv.Cells

	// The last good row.
	phone  decimal.Key
	text   []byte
	values []uint64
}

type verdict int

const (
	used verdict = iota
	blank
	heading
	bad
)

func (r *rowReader) read(line []byte) (verdict, *fault) {
	for bytes.HasPrefix(line, lines.BOM) {
		line = line[len(lines.BOM):]
	}
	separator := r.Separator
	if separator == "" {
		separator = csv.Separator(line)
	}
	cells, closed := r.cells.Cut(line, separator)
	if len(cells) > lines.MaxCells {
		return bad, &fault{badLayout, fmt.Sprintf("the line has more than %d columns", lines.MaxCells), "put each row on a line of its own"}
	}
	if len(csv.TrimEmpty(cells)) == 0 {
		return blank, nil
	}
	columns, full := r.Values, len(cells) == fullColumns
	if columns == nil {
		if columns = usualValues; !full {
			cells = csv.TrimEmpty(cells)
		}
	}
	f := r.readCells(cells, columns, full, separator)
	if !closed {
		f = &fault{badQuote, "a quote is not closed", "keep each row on one line"}
	}
	switch {
	case f == nil:
		return used, nil
	case bytes.HasPrefix(line, []byte("\x1f\x8b")):
		return bad, &fault{badText, "this is gzip data", "give the file by a name that ends in .gz, or pipe it through zcat"}
	case bytes.IndexByte(line, 0) >= 0:
		return bad, &fault{badText, "the line holds NUL bytes, as UTF-16, compressed and damaged files do", "save the log as UTF-8, or give a compressed one by a name with its suffix"}
	case r.isHeading(line, cells, columns):
		if r.Values == nil && namesDownFirst(cells) {
			return bad, &fault{badLayout, "the header has down before up", "pass --values=-2,-3"}
		}
		return heading, nil
	case r.Separator == "" && (f.cause == badLayout || separator == csv.Spaces):
		for _, other := range []string{"|", "\x01", "，", ","} {
			if other != separator && bytes.Count(line, []byte(other)) >= 2 {
				f.cure = fmt.Sprintf("if %q separates the columns, pass it as --separator; else %s", other, f.cure)
				break
			}
		}
	}
	return bad, f
}

func (r *rowReader) readCells(cells [][]byte, columns []int, full bool, separator string) *fault {
	n := len(cells)
	key, ok := position(r.keyColumn(), n)
	if r.Values == nil {
		if f := checkUsual(cells, full, key, separator); f != nil {
			return f
		}
	}
	if !ok {
		return missingColumn(r.keyColumn(), n)
	}
	r.values = r.values[:0]
	for _, column := range columns {
		if _, ok := position(column, n); !ok {
			return missingColumn(column, n)
		}
	}
	if problem := r.readKey(cells[key]); problem != "" {
		return &fault{badKey, cellFault(cells, key, problem), r.keyCure(cells[key])}
	}
	if r.Key == 0 && !r.TextKey && r.phone.Len() != mobileDigits {
		if f := checkShifted(cells); f != nil {
			return f
		}
	}
	for _, column := range columns {
		i, _ := position(column, n)
		value, problem := ParseValue(cells[i])
		if problem != "" {
			return &fault{badValue, cellFault(cells, i, problem), "correct the cell, or name other columns with --values"}
		}
		r.values = append(r.values, value)
	}
	return nil
}

func (r *rowReader) readKey(cell []byte) (problem string) {
	var ok bool
	switch {
	case len(cell) == 0:
		return "is empty, but is the key"
	case !r.TextKey:
		if r.phone, ok = parsePhone(cell); ok {
			return ""
		}
		if isScientific(csv.Unquote(cell)) {
			return lostDigits
		}
		return "is not a phone number of 7 to 15 digits"
	case route.IsField(cell):
		return "would be taken for a route field"
	case bytes.IndexByte(cell, '\t') >= 0:
		return "holds a tab, which a key cannot"
	}
	r.text = cell
	return ""
}

func (r *rowReader) isHeading(line []byte, cells [][]byte, columns []int) bool {
	if key, ok := position(r.keyColumn(), len(cells)); ok {
		if _, isPhone := parsePhone(cells[key]); isPhone {
			return false
		}
	}
	return !holdsMobile(line) && !slices.ContainsFunc(columns, func(column int) bool {
		i, ok := position(column, len(cells))
		return ok && isNumeric(cells[i])
	})
}

// PhoneReader returns a function that gives the phone number of a row in one of the
// usual layouts, until its next call. For a blank line or a heading that is nil.
func PhoneReader() func(line []byte) (phone []byte, isBad bool) {
	r := rowReader{Layout: &Layout{}}
	var buffer [16]byte
	return func(line []byte) ([]byte, bool) {
		if verdict, _ := r.read(line); verdict != used {
			return nil, verdict == bad
		}
		return r.phone.Text(&buffer), false
	}
}
