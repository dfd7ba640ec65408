package rows

import (
	"bytes"
	"errors"
	"fmt"

	"keyroute/internal/routing/route"
	"keyroute/internal/text/csv"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/lines"
	"keyroute/internal/traffic/period"
)

// rowReader applies every row rule to one line at a time.
type rowReader struct {
	*Options
	layout *Layout
	clock  *period.Clock
	cutter csv.Cells

	// The last line that was read, and its row if it was a good one.
	separator string
	cells     [][]byte
	row       row
}

// row is what a line holds.
type row struct {
	phone  decimal.Key // the first part of the key, unless that is text
	texts  [][]byte    // the other parts
	period period.Period
	values []uint64
}

type verdict int

const (
	used verdict = iota
	blank
	bad
)

func newRowReader(o *Options) *rowReader {
	r := &rowReader{Options: o}
	if o.Per != "" {
		r.clock = period.NewClock(o.Per, o.Zone)
	}
	return r
}

// read judges a line. A header is a bad row to it.
func (r *rowReader) read(line []byte) (verdict, *fault) {
	f := r.cut(line)
	if f == nil && len(csv.TrimEmpty(r.cells)) == 0 {
		return blank, nil
	}
	if f == nil {
		f = r.readCells()
	}
	if f != nil {
		return bad, r.refine(line, f)
	}
	return used, nil
}

// cut fills in the separator and the cells of a line.
func (r *rowReader) cut(line []byte) *fault {
	line = trimBOMs(line)
	r.separator = r.separatorOf(line)
	var closed bool
	r.cells, closed = r.cutter.Cut(line, r.separator)
	switch {
	case len(r.cells) > lines.MaxCells:
		return newFault(otherLayout, fmt.Sprintf("the line has more than %d columns", lines.MaxCells), "put each row on a line of its own")
	case !closed:
		return newFault(openQuote, "a quote is not closed", "keep each row on one line")
	}
	return nil
}

// trimBOMs drops the byte order marks that cat leaves at the start of a line.
func trimBOMs(line []byte) []byte {
	for bytes.HasPrefix(line, lines.BOM) {
		line = line[len(lines.BOM):]
	}
	return line
}

func (r *rowReader) separatorOf(line []byte) string {
	if r.Separator != "" {
		return r.Separator
	}
	separator := csv.Separator(line)
	if separator == ";" && r.layout.isCSV() { // writers of CSV do not quote a semicolon
		return ","
	}
	return separator
}

func (r *rowReader) readCells() *fault {
	cells, f := r.fitLayout()
	if f != nil {
		return f
	}
	r.cells = cells
	if f := r.readKey(cells); f != nil {
		return f
	}
	if f := r.readValues(cells); f != nil {
		return f
	}
	if f := r.readTime(cells); f != nil {
		return f
	}
	if r.layout.standard {
		return r.checkNumbers(cells)
	}
	return nil
}

// fitLayout returns the cells that the layout's columns count in.
func (r *rowReader) fitLayout() ([][]byte, *fault) {
	switch l := r.layout; {
	case l.standard:
		return r.fitStandard()
	case l.byHeader && !l.header.fits(r.cells):
		what := fmt.Sprintf("the line has %d columns, but the header has %d", len(r.cells), l.header.width)
		return nil, newFault(otherLayout, what, "give every row all its cells, and quote a cell that holds the separator")
	}
	return r.cells, nil
}

// cellAt returns the index of a column among cells.
func cellAt(cells [][]byte, column int) (int, *fault) {
	index, ok := position(column, len(cells))
	if !ok {
		return 0, newFault(otherLayout, fmt.Sprintf("there is no column %d: the line has %d", column, len(cells)), nameColumns)
	}
	return index, nil
}

func (r *rowReader) readKey(cells [][]byte) *fault {
	r.row.texts = r.row.texts[:0]
	for part, column := range r.layout.keys {
		i, f := cellAt(cells, column)
		if f != nil {
			return f
		}
		if problem := r.readKeyPart(part, cells[i]); problem != "" {
			return newFault(badKey, describeCell(cells, i, problem), r.keyCure(cells[i]))
		}
	}
	if r.layout.assumedKey && r.row.phone.Len() != mobileDigits {
		return r.checkOtherKey(cells)
	}
	return nil
}

func (r *rowReader) readKeyPart(part int, cell []byte) (problem string) {
	switch {
	case part == 0 && len(cell) == 0:
		return "is empty, but is the key"
	case part == 0 && !r.TextKey:
		return r.readPhone(cell)
	case part == 0 && route.IsField(cell):
		return "would be taken for a route field"
	case bytes.IndexByte(cell, '\t') >= 0:
		return "holds a tab, which a key cannot"
	case r.IsCompound() && holdsJoiner(cell):
		return "holds a control byte, which a compound key cannot"
	}
	r.row.texts = append(r.row.texts, cell)
	return ""
}

func (r *rowReader) readPhone(cell []byte) (problem string) {
	phone, ok := parsePhone(cell)
	switch {
	case ok:
		r.row.phone = phone
		return ""
	case isScientific(csv.Unquote(cell)):
		return lostDigits
	}
	return "is not a phone number of 7 to 15 digits"
}

func (r *rowReader) readValues(cells [][]byte) *fault {
	r.row.values = r.row.values[:0]
	for _, column := range r.layout.values {
		i, f := cellAt(cells, column)
		if f != nil {
			return f
		}
		value, problem := ParseValue(cells[i])
		if problem != "" {
			return newFault(badValue, describeCell(cells, i, problem), "correct the cell, or name other columns with --values")
		}
		r.row.values = append(r.row.values, value)
	}
	return nil
}

func (r *rowReader) readTime(cells [][]byte) *fault {
	if r.Per == "" {
		return nil
	}
	i, f := cellAt(cells, r.layout.time)
	if f != nil {
		return f
	}
	var err error
	r.row.period, err = r.clock.Parse(csv.Unquote(cells[i]))
	switch {
	case errors.Is(err, period.ErrNoZone):
		return newFault(noZone, describeCell(cells, i, err.Error()), "name the zone, as in --zone Asia/Shanghai or --zone UTC")
	case err != nil:
		return newFault(badTime, describeCell(cells, i, err.Error()), "correct the cell, or name the time's column with --time")
	}
	return nil
}
