package rows

import (
	"bytes"
	"cmp"
	"fmt"

	"keyroute/internal/text/csv"
)

// The usual layouts need no flags: the full one, and any other that ends up, down, status.
// This file refuses the rows that fit them only by accident.
const (
	defaultKey     = 2
	categoryColumn = 6
	fullColumns    = 11
	joinedColumns  = 9 // two of the narrowest rows, which then share a cell
)

var usualValues = []int{-3, -2}

// checkUsual makes sure that the two cells before the last are up and down.
func checkUsual(cells [][]byte, full bool, key int, separator string) *fault {
	switch n := len(cells); {
	case full:
		// A spreadsheet pads a row that lacks one column, which moves its status under down.
		if len(cells[n-1]) == 0 && isStatusCell(cells[n-2]) && isNumeric(cells[categoryColumn-1]) {
			return &fault{badLayout, "column 11 is empty and column 10 may be the down bytes or the status", "drop the empty cell, or " + nameColumns}
		}
	case key >= n-3:
		return &fault{badLayout, fmt.Sprintf("too few columns (%d) for a key and then up, down and HTTP status", n), nameColumns}
	case !isStatusCell(cells[n-1]):
		what := cellFault(cells, n-1, "is not an HTTP status") + fmt.Sprintf(", and the line has %d columns, not %d", n, fullColumns)
		return &fault{badLayout, what, "if the row is not cut short, " + nameColumns}
	default:
		return cmp.Or(checkJoined(cells), checkWide(cells, separator))
	}
	return nil
}

// checkJoined refuses two rows in one line, as cat makes of a file that lacks its last line end.
// The first row's status then runs into the second's first cell.
func checkJoined(cells [][]byte) *fault {
	for i := joinedColumns / 2; i+joinedColumns/2 < len(cells); i++ {
		if seam := bytes.TrimLeft(cells[i], `"`); len(seam) > 3 && isStatusCell(seam[:3]) && isNumeric(cells[i-1]) && isNumeric(cells[i-2]) {
			if _, isPhone := parsePhone(cells[i+1]); isPhone {
				return &fault{badLayout, cellFault(cells, i, "looks like a status with the next row run into it"), "end each file with a line end before joining them, or " + nameColumns}
			}
		}
	}
	return nil
}

// checkWide refuses a row that starts in the full layout, and so has two readings.
func checkWide(cells [][]byte, separator string) *fault {
	if len(cells) <= fullColumns {
		return nil
	}
	for _, cell := range cells[categoryColumn:fullColumns] {
		if cell = csv.Unquote(cell); len(cell) == 0 || cell[0]-'0' > 9 {
			return nil
		}
	}
	n := len(cells)
	for i := n - 3; i < n-1; i++ {
		if (separator == "," || separator == csv.Spaces) && len(cells[i]) == 3 && len(cells[i-1]) <= 3 {
			return &fault{badLayout, cellFault(cells, i, "may be the end of a number that was cut at its thousands"), "save plain digits, or " + nameColumns}
		}
	}
	if isStatusCell(cells[fullColumns-1]) {
		what := fmt.Sprintf("the line has %d columns, but a status in column %d too", n, fullColumns)
		return &fault{badLayout, what, nameColumns}
	}
	return nil
}

// checkShifted refuses a time or an id in the key's usual place, when the mobile
// number is next to it. An index column, as pandas writes one, does that.
func checkShifted(cells [][]byte) *fault {
	if len(cells) <= defaultKey+3 || isMobile(cells[defaultKey-1]) || !isMobile(cells[defaultKey]) {
		return nil
	}
	return &fault{badKey, cellFault(cells, defaultKey-1, "is not a mobile number, but column 3 is"), "say which is the key, with --key 2 or --key 3"}
}

func isMobile(cell []byte) bool {
	phone, ok := parsePhone(cell)
	if !ok || phone.Len() != mobileDigits {
		return false
	}
	digits := phone.Text(new([16]byte))
	return digits[0] == '1' && digits[1] >= '3'
}

// namesDownFirst reports whether a header has the two value columns the other way round.
func namesDownFirst(cells [][]byte) bool {
	says := func(cell []byte, english, chinese string) bool {
		return bytes.HasPrefix(bytes.ToLower(csv.Unquote(cell)), []byte(english)) || bytes.Contains(cell, []byte(chinese))
	}
	n := len(cells)
	return n > 3 && says(cells[n-3], "down", "下行") && says(cells[n-2], "up", "上行")
}
