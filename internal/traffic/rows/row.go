package rows

import (
	"bytes"
	"errors"
	"fmt"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/phone"
	"keyroute/internal/text/quote"
	"keyroute/internal/traffic/period"
)

// rowReader applies every row rule to one line at a time.
type rowReader struct {
	*Options
	layout                *Layout
	logClock, reportClock *period.Clock
	cutter                csv.Cells

	// Kept from one file to the next.
	roles    map[string]role
	headText []byte

	// The last line that was read, and its row if it was a good one.
	separator string
	cells     [][]byte
	row       row
	fault     fault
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
	r := &rowReader{Options: o, roles: map[string]role{}}
	if o.Per != "" {
		r.logClock = period.NewClock(o.Per, period.Reading{Zone: o.Zone, SourceZone: o.SourceZone, Format: o.TimeFormat})
		r.reportClock = period.NewClock(o.Per, period.Reading{})
	}
	return r
}

func (r *rowReader) clock() *period.Clock {
	if r.layout.isReport {
		return r.reportClock
	}
	return r.logClock
}

// read judges a line. A header is a bad row to it. A fault lasts until the next call.
func (r *rowReader) read(line []byte) (verdict, *fault) {
	f := r.cut(line)
	if f == nil && len(csv.TrimEmpty(r.cells)) == 0 {
		return blank, nil
	}
	if f == nil && r.isDirective(line) {
		f = r.badLine(otherLayout, "the line is a directive", "")
	}
	if f == nil {
		f = r.readCells()
	}
	if f == nil {
		return used, nil
	}
	if bytes.IndexByte(line, 0) >= 0 {
		f = r.badLine(notText, "the line holds NUL bytes, as UTF-16, compressed and damaged files do",
			"name its --encoding, or give a compressed log by a name with its suffix")
	}
	return bad, f
}

// cut fills in the separator and the cells of a line.
func (r *rowReader) cut(line []byte) *fault {
	line = lines.TrimBOMs(line)
	r.separator = r.separatorOf(line)
	var closed bool
	r.cells, closed = r.cutter.CutRow(line, r.separator)
	switch {
	case len(r.cells) > lines.MaxCells:
		return r.badLine(otherLayout, "the line has more than %d columns", "put each row on a line of its own", lines.MaxCells)
	case !closed:
		return r.badLine(openQuote, "a quote is not closed", "close it within 128 KiB, right before a separator or line end, and double each quote inside the cell")
	}
	return nil
}

func (r *rowReader) readCells() *fault {
	cells, f := r.fitLayout()
	if f != nil {
		return f
	}
	if f := r.checkTested(); f != nil {
		return f
	}
	r.cells = cells
	if f := r.readKey(cells); f != nil {
		return f
	}
	if r.layout.assumedKey && r.row.phone.Len() != phone.MobileDigits {
		if f := r.checkNeighbours(); f != nil {
			return f
		}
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
	l := r.layout
	if l.fixedWidth && (!l.header.fits(r.cells) || len(r.cells) > l.mostCells) {
		const cure = "give every row all its cells, and quote a cell that holds the separator; only between commas or semicolons may it hold a line end"
		return nil, r.badLine(otherLayout, "the line has %d columns, but the header has %d", cure, len(r.cells), l.header.width)
	}
	if l.standard {
		return r.fitStandard()
	}
	return r.cells, nil
}

// cellAt returns the index of a column among cells.
func (r *rowReader) cellAt(cells [][]byte, column int) (int, *fault) {
	index, ok := position(column, len(cells))
	if !ok {
		return 0, r.badLine(otherLayout, "there is no column %d: the line has %d", nameColumns, column, len(cells))
	}
	return index, nil
}

func (r *rowReader) readKey(cells [][]byte) *fault {
	r.row.texts = r.row.texts[:0]
	for part, column := range r.layout.keys {
		i, f := r.cellAt(cells, column)
		if f != nil {
			return f
		}
		var problem string
		if part == 0 && !r.TextKey {
			r.row.phone, problem = readPhone(cells[i])
		} else {
			var text []byte
			text, problem = r.readText(part, cells[i])
			r.row.texts = append(r.row.texts, text)
		}
		if problem != "" {
			return r.badCell(badKey, i, problem, "")
		}
	}
	return nil
}

func (r *rowReader) readValues(cells [][]byte) *fault {
	r.row.values = r.row.values[:0]
	for number, column := range r.layout.values {
		i, f := r.cellAt(cells, column)
		if f != nil {
			return f
		}
		value, problem := r.readValue(cells[i], r.placesOf(number))
		if problem != "" {
			return r.badCell(badValue, i, problem, "correct the cell, or name other columns with --values")
		}
		r.row.values = append(r.row.values, value)
	}
	return nil
}

func (r *rowReader) readTime(cells [][]byte) *fault {
	if r.Per == "" {
		return nil
	}
	var i int
	var parts [2][]byte
	for part, column := range r.layout.times {
		var f *fault
		if i, f = r.cellAt(cells, column); f != nil {
			return f
		}
		parts[part] = cells[i]
	}
	var err error
	if len(r.layout.times) == 1 {
		r.row.period, err = r.clock().Parse(parts[0])
	} else if r.row.period, err = r.clock().ParseJoined(parts[0], parts[1]); err != nil {
		err = fmt.Errorf("after the date %s, %w", quote.Excerpt(parts[0]), err)
	}
	switch {
	case errors.Is(err, period.ErrNoZone):
		return r.badCell(noZone, i, err.Error(), "name the zone, as in --zone Asia/Shanghai or --zone UTC")
	case errors.Is(err, period.ErrNoHourToMove):
		return r.badCell(badTime, i, err.Error(), "drop --source-zone, or name a column that has the hour with --time")
	case err != nil && r.TimeFormat != nil:
		return r.badCell(badTime, i, err.Error(), "correct the cell or --time-format, or name the time's column with --time")
	case err != nil:
		return r.badCell(badTime, i, err.Error(), "give its spelling, as in --time-format '%d/%m/%Y %H:%M:%S', or name the time's column with --time")
	}
	return nil
}

// cellIn returns the cell of a column, or nil if the row is too narrow.
func cellIn(cells [][]byte, column int) []byte {
	if i, ok := position(column, len(cells)); ok {
		return cells[i]
	}
	return nil
}
