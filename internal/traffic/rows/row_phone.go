package rows

import (
	"slices"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/phone"
)

// readPhone returns the key of a phone number. If the cell is not one, problem says why.
func readPhone(cell []byte) (number decimal.Key, problem string) {
	switch number = phone.Parse(cell); {
	case number != 0:
		return number, ""
	case len(cell) == 0:
		return 0, emptyKey
	case isScientific(cell):
		return 0, lostDigits
	}
	return 0, "is not a phone number of 7 to 15 digits"
}

func isPhone(cell []byte) bool { return phone.Parse(cell) != 0 }

// keyNeighbours are the columns that a shift by one brings the phone number to.
var keyNeighbours = [...]int{standardKey - 1, standardKey + 1}

// checkNeighbours is checkOtherKey for plain digits beside the key. Only the first rows are searched further.
func (r *rowReader) checkNeighbours() *fault {
	for _, column := range keyNeighbours {
		if i, ok := position(column, len(r.cells)); ok {
			if f := r.checkOtherKey(i, decimal.ParseKey(r.cells[i])); f != nil {
				return f
			}
		}
	}
	return nil
}

// checkOtherKey refuses a key that is not a mobile number if another cell, with that number, seems to be
// the real key. An index column, as pandas writes one, moves the time to column 2 and the phone to 3.
func (r *rowReader) checkOtherKey(index int, number decimal.Key) *fault {
	followsKey := index == standardKey
	if !phone.IsMobile(number) || !followsKey && !looksLikeTimeOrIMSI(r.row.phone) || r.isValue(index) {
		return nil
	}
	f := r.badCell(otherKey, standardKey-1, "is not a mobile number, but column %d is", "say which of the two is the key, with --key", index+1)
	f.needsHeader = true
	return f
}

func (r *rowReader) isValue(index int) bool {
	width := len(r.cells)
	if r.layout.standard && width != fullWidth {
		width = len(csv.TrimEmpty(r.cells))
	}
	return slices.ContainsFunc(r.layout.values, func(column int) bool {
		i, _ := position(column, width)
		return i == index
	})
}

// looksLikeTimeOrIMSI reports whether digits may be an epoch time, a date such as 20240301, or a SIM card's id.
func looksLikeTimeOrIMSI(key decimal.Key) bool {
	var buffer [16]byte
	digits := string(key.Text(&buffer))
	isEpoch := (len(digits) == 10 || len(digits) == 13) && digits[0] == '1'
	isDate := digits[:2] == "19" || digits[:2] == "20"
	return isEpoch || isDate || len(digits) >= 14 && digits[0] != '0'
}

// holdsMobile reports whether line has eleven digits in a run, or grouped as 138-0000-1931.
func holdsMobile(line []byte) bool {
	var runs [3]int // the lengths of the last three groups of digits
	for _, c := range line {
		switch {
		case isDigit(c):
			runs[2]++
			if runs[2] == phone.MobileDigits || runs == [3]int{3, 4, 4} {
				return true
			}
		case c == '-' || c == ' ':
			runs = [3]int{runs[1], runs[2], 0}
		default:
			runs = [3]int{}
		}
	}
	return false
}
