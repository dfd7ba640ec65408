package rows

import (
	"bytes"
	"slices"

	"keyroute/internal/text/csv"
)

// The standard layouts need neither flags nor a header. One is the full layout:
//
//	time, phone, MAC, IP, host, category, up packets, down packets, up, down, status
//
// The others are any that have the phone in column 2 and end with up, down, status.
// A row may lack its empty cells, so the rows of one file may differ in width.
// This file refuses the rows that fit only by accident.
const (
	standardTime   = 1
	standardKey    = 2
	categoryColumn = 6
	fullWidth      = 11
	narrowestWidth = 5
)

var standardValues = []int{-3, -2}

// fitStandard returns the cells of the row just cut, such that the last three are up, down and status.
func (r *rowReader) fitStandard() ([][]byte, *fault) {
	if len(r.cells) == fullWidth && r.layout.full && !mayBePadded(r.cells) {
		return r.cells, nil
	}
	cells, f := r.trimToStatus()
	width := r.layout.typicalWidth(r.separator)
	if f != nil {
		if h := r.layout.header; h != nil && h.fits(r.cells) && (h.width != fullWidth || !mayBePadded(r.cells)) {
			return r.cells[:h.width], nil
		}
		f.needsHeader = width == 0 || len(cells) <= width && width <= len(r.cells)
		return nil, f
	}
	if len(cells) > width && len(cells) != fullWidth {
		if f := r.checkJoined(cells); f != nil {
			return nil, f
		}
		return cells, r.checkWide(cells)
	}
	return cells, nil
}

// mayBePadded reports whether eleven cells may be a row that lacks one column, and that a
// spreadsheet has padded. Its status then stands under the down bytes.
func mayBePadded(cells [][]byte) bool {
	return len(cells) == fullWidth && len(cells[fullWidth-1]) == 0 && isStatusCell(cells[fullWidth-2]) && isNumeric(cells[categoryColumn-1])
}

// trimToStatus drops the empty cells at the end of the row just cut, and fails unless it then ends in a status.
func (r *rowReader) trimToStatus() ([][]byte, *fault) {
	cells := csv.TrimEmpty(r.cells)
	n := len(cells)
	switch {
	case !valuesFollowKey(r.layout.keys[0], n):
		return cells, r.badLine(otherLayout, "too few columns (%d) for a key and then up, down and HTTP status", nameColumns, n)
	case !isStatusCell(cells[n-1]):
		return cells, r.badCell(otherLayout, n-1, "is not an HTTP status", "if the row is not cut short, "+nameColumns)
	case len(r.cells) == fullWidth && n == fullWidth-1:
		return cells, r.badLine(otherLayout, "column 11 is empty and column 10 may be the down bytes or the status", "drop the empty cell, or "+nameColumns)
	}
	return cells, nil
}

// valuesFollowKey reports whether up, down and status can follow the key in a row of some width.
func valuesFollowKey(keyColumn, width int) bool {
	key, _ := position(keyColumn, width)
	return width > 3 && key < width-3
}

// checkJoined refuses two rows in one line, as cat makes of a file that lacks its last line end.
// The first row's status then runs into the second's first cell.
func (r *rowReader) checkJoined(cells [][]byte) *fault {
	for i := narrowestWidth - 1; i+narrowestWidth <= len(cells); i++ {
		seam := bytes.TrimLeft(cells[i], `"`)
		if len(seam) > 3 && isStatusCell(seam[:3]) && isNumeric(cells[i-1]) && isNumeric(cells[i-2]) && isPhone(cells[i+1]) {
			return r.badCell(otherLayout, i, "looks like a status with the next row run into it", "end each file with a line end before joining them, or "+nameColumns)
		}
	}
	return nil
}

// checkWide refuses a row that starts in the full layout and goes on, and so has two readings.
func (r *rowReader) checkWide(cells [][]byte) *fault {
	n := len(cells)
	if n <= fullWidth || slices.ContainsFunc(cells[categoryColumn:fullWidth], lacksLeadingDigit) {
		return nil
	}
	for i := n - 3; i < n-1; i++ {
		if (r.separator == "," || r.separator == csv.Spaces) && len(cells[i]) == 3 && len(cells[i-1]) <= 3 {
			return r.badCell(otherLayout, i, "may be the end of a number that was cut at its thousands", "save plain digits, or "+nameColumns)
		}
	}
	if isStatusCell(cells[fullWidth-1]) {
		return r.badLine(otherLayout, "the line has %d columns, but a status in column %d too", nameColumns, n, fullWidth)
	}
	return nil
}

func lacksLeadingDigit(cell []byte) bool {
	return len(cell) == 0 || !isDigit(cell[0])
}

// knownStatus holds the registered HTTP status codes, and nginx's 444 and 499.
var knownStatus = func() (known [600]bool) {
	for _, span := range [][2]int{
		{100, 103}, {200, 208}, {226, 226}, {300, 308}, {400, 418}, {421, 426}, {428, 429},
		{431, 431}, {444, 444}, {451, 451}, {499, 508}, {510, 511},
	} {
		for code := span[0]; code <= span[1]; code++ {
			known[code] = true
		}
	}
	return known
}()

func isStatus(code uint64) bool { return code < uint64(len(knownStatus)) && knownStatus[code] }

func isStatusCell(cell []byte) bool {
	code, problem := ParseValue(cell)
	return problem == "" && isStatus(code)
}
