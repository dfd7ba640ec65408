// Package traffic is the job itself: the rules that read a row of a traffic log,
// and the map and reduce steps that the two binaries and localrun traffic share.
package traffic

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode"

	"keyroute/internal/decimal"
	"keyroute/internal/lines"
	"keyroute/internal/partition"
	"keyroute/internal/safe"
)

// Layout says how rows are read. Columns count from 1, or back from the end if negative.
type Layout struct {
	Key       int   // 0 for the usual one
	Values    []int // nil for the up and down bytes of the usual layouts
	TextKey   bool
	Separator string // "" to let each line decide
	SkipBad   bool
}

// keyColumn returns the column of the key.
func (l *Layout) keyColumn() int { return cmp.Or(l.Key, defaultKey) }

// Width returns the number of values in a row.
func (l *Layout) Width() int { return cmp.Or(len(l.Values), len(usualValues)) }

// position returns the index of a column in a row of n cells, if there is one.
func position(column, n int) (index int, ok bool) {
	if index = column - 1; column < 0 {
		index = n + column
	}
	return index, uint(index) < uint(n)
}

// cause is why a line is bad. Its text names a counter.
type cause string

const (
	badText   cause = "not text"
	badQuote  cause = "open quote"
	badLayout cause = "other layout"
	badKey    cause = "bad key"
	badValue  cause = "bad value"
)

// fault describes a bad line.
type fault struct {
	cause      cause
	what, cure string
}

const nameColumns = "name the columns with --key and --values"

// rowReader applies every row rule to one line at a time.
type rowReader struct {
	*Layout
	cells lines.Cells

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
		separator = lines.Separator(line)
	}
	cells, closed := r.cells.Cut(line, separator)
	if len(lines.TrimEmpty(cells)) == 0 && len(cells) <= lines.MaxCells {
		return blank, nil
	}
	if len(cells) > lines.MaxCells {
		return bad, &fault{badLayout, fmt.Sprintf("the line has more than %d columns", lines.MaxCells), "put each row on a line of its own"}
	}
	columns, full := r.Values, len(cells) == fullColumns
	if columns == nil {
		if columns = usualValues; !full {
			cells = lines.TrimEmpty(cells)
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
	case r.Separator == "" && (f.cause == badLayout || separator == lines.Spaces):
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
		value, problem := parseValue(cells[i])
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
		if isScientific(lines.Unquote(cell)) {
			return lostDigits
		}
		return "is not a phone number of 7 to 15 digits"
	case partition.IsRoute(cell):
		return "would be taken for a route field"
	case bytes.IndexByte(cell, '\t') >= 0:
		return "holds a tab, which a key cannot"
	}
	r.text = cell
	return ""
}

// keyCure does not offer text keys for a damaged phone number, which would then count as another subscriber.
func (r *rowReader) keyCure(cell []byte) string {
	switch {
	case len(cell) == 0:
		return "remove the line if it is a total, or name the key's column with --key"
	case r.TextKey:
		return "name another column with --key"
	case bytes.ContainsAny(cell, "0123456789") && len(bytes.TrimFunc(cell, func(c rune) bool { return !unicode.IsLetter(c) || c == 'E' })) == 0:
		return "save phone numbers as plain digits, or name their column with --key"
	}
	return "name the key's column with --key, or pass --key-type text if keys are not phone numbers"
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

func missingColumn(column, n int) *fault {
	return &fault{badLayout, fmt.Sprintf("there is no column %d: the line has %d", column, n), nameColumns}
}

func cellFault(cells [][]byte, index int, problem string) string {
	return fmt.Sprintf("column %d, %s, %s", index+1, safe.Quote(cells[index]), problem)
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
