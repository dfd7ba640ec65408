// Package traffic is the job itself: the rules that read a row of a traffic log,
// and the map and reduce steps that the two binaries and localrun traffic share.
package traffic

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"keyroute/internal/decimal"
	"keyroute/internal/lines"
	"keyroute/internal/partition"
	"keyroute/internal/safe"
)

// Layout says how rows are read. Columns count from 1, or back from the end if negative.
type Layout struct {
	Key       int
	Values    []int // nil for the up and down bytes of the usual layouts
	TextKey   bool
	Separator string // "" to let each line decide
	SkipBad   bool
}

// The usual layouts: the full one, and shorter or longer ones that end up, down, status.
const (
	defaultKey     = 2
	fullColumns    = 11
	categoryColumn = 6
)

var usualValues = []int{-3, -2}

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

const (
	nameColumns = "name the columns with --key and --values"
	nameKey     = "name the key's column with --key, or pass --key-type text"
)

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
	if len(lines.TrimEmpty(cells)) == 0 {
		return blank, nil
	}
	columns := r.Values
	if columns == nil {
		if columns = usualValues; len(cells) != fullColumns {
			cells = lines.TrimEmpty(cells)
		}
	}
	f := r.readCells(cells, columns)
	if !closed {
		f = &fault{badQuote, "a quote is not closed", "keep each row on one line"}
	}
	switch {
	case f == nil:
		return used, nil
	case bytes.IndexByte(line, 0) >= 0:
		return bad, &fault{badText, "the line holds NUL bytes, as UTF-16, compressed and damaged files do", "save the log as UTF-8, or give a compressed one by a name with its suffix"}
	case r.isHeading(line, cells, columns):
		return heading, nil
	case r.Separator == "" && f.cause == badLayout && (len(cells) == 1 || bytes.ContainsAny(line, ",|") && separator != ","):
		f.cure = fmt.Sprintf("the line was cut at %q: if that is wrong, pass --separator; else %s", separator, f.cure)
	}
	return bad, f
}

func (r *rowReader) readCells(cells [][]byte, columns []int) *fault {
	n := len(cells)
	key, ok := position(r.Key, n)
	if r.Values == nil {
		if f := checkUsual(cells, key); f != nil {
			return f
		}
	}
	if !ok {
		return missingColumn(r.Key, n)
	}
	r.values = r.values[:0]
	for _, column := range columns {
		if _, ok := position(column, n); !ok {
			return missingColumn(column, n)
		}
	}
	if problem := r.readKey(cells[key]); problem != "" {
		return &fault{badKey, cellFault(cells, key, problem), nameKey}
	}
	for _, column := range columns {
		i, _ := position(column, n)
		value, problem := parseValue(cells[i])
		if problem != "" {
			return &fault{badValue, cellFault(cells, i, problem), "name the value columns with --values"}
		}
		r.values = append(r.values, value)
	}
	return nil
}

// checkUsual makes sure that the two cells before the last are up and down.
func checkUsual(cells [][]byte, key int) *fault {
	n := len(cells)
	switch {
	case n == fullColumns:
		// A spreadsheet pads a row that lacks one column, which moves its status under down.
		if len(cells[n-1]) == 0 && isStatusCell(cells[n-2]) && isNumeric(cells[categoryColumn-1]) {
			return &fault{badLayout, "column 11 is empty and column 10 may be the down bytes or the status", "drop the empty cell, or " + nameColumns}
		}
	case key >= n-3:
		return &fault{badLayout, fmt.Sprintf("the line has %d columns, too few for a key and then up, down and HTTP status", n), nameColumns}
	case !isStatusCell(cells[n-1]):
		what := cellFault(cells, n-1, "is not an HTTP status") + fmt.Sprintf(", and the line has %d columns, not %d", n, fullColumns)
		return &fault{badLayout, what, "if the row is not cut short, " + nameColumns}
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
		if isScientific(unquote(cell)) {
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

func (r *rowReader) isHeading(line []byte, cells [][]byte, columns []int) bool {
	if key, ok := position(r.Key, len(cells)); ok {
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
	r := rowReader{Layout: &Layout{Key: defaultKey}}
	var buffer [16]byte
	return func(line []byte) ([]byte, bool) {
		if verdict, _ := r.read(line); verdict != used {
			return nil, verdict == bad
		}
		return r.phone.Text(&buffer), false
	}
}
