package rows

import (
	"bytes"
	"math"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/decimal"
)

const (
	minPhoneDigits = 7
	mobileDigits   = 11
)

// parsePhone reads a phone number however it is spelled.
func parsePhone(cell []byte) (decimal.Key, bool) {
	if cell = csv.Unquote(cell); isDate(cell) {
		return 0, false
	}
	digits := make([]byte, 0, 32)
	for _, c := range bytes.TrimPrefix(cell, []byte("+")) {
		if c != ' ' && c != '-' {
			digits = append(digits, c)
		}
	}
	phone := decimal.ParseKey(digits[countryCode(digits):])
	return phone, phone.Len() >= minPhoneDigits
}

// countryCode returns the length of China's code, if that precedes a mobile number.
func countryCode(phone []byte) int {
	if n := len(phone) - mobileDigits; n > 0 && phone[n] == '1' && (string(phone[:n]) == "86" || string(phone[:n]) == "0086") {
		return n
	}
	return 0
}

// isDate spots 2024-03-01, which without its dashes would pass for a phone number.
func isDate(cell []byte) bool {
	return len(cell) >= 10 && cell[4] == '-' && cell[7] == '-' && (len(cell) == 10 || cell[10] == ' ') &&
		(string(cell[:2]) == "19" || string(cell[:2]) == "20")
}

// ParseValue reads a whole number. If the cell is not one, problem says why.
func ParseValue(cell []byte) (value uint64, problem string) {
	cell = bytes.TrimPrefix(csv.Unquote(cell), []byte("+"))
	n := 0
	for ; n < len(cell) && cell[n]-'0' <= 9; n++ {
		if value > math.MaxInt64/10 {
			value = math.MaxUint64
			break
		}
		value = 10*value + uint64(cell[n]-'0')
	}
	switch fraction := cell[n:]; {
	case len(cell) == 0:
		return 0, "is empty"
	case value > math.MaxInt64:
		return 0, "overflows 64 bits"
	case cell[0] == '-' && isNumeric(cell):
		return 0, "is negative"
	case n > 0 && len(fraction) == 0:
		return value, ""
	case n > 0 && n <= 3 && value > 0 && len(fraction) >= 4 && fraction[0] == '.' && isNumeric(fraction[1:4]) && (len(fraction) == 4 || fraction[4] == '.'),
		n > 0 && isNumeric(cell) && bytes.ContainsAny(cell, ", '"):
		return 0, "has a separator that may mark thousands or decimals (save plain digits)"
	case n > 0 && fraction[0] == '.' && len(bytes.TrimLeft(fraction[1:], "0")) == 0:
		return value, ""
	case isScientific(cell):
		return 0, lostDigits
	}
	return 0, "is not a whole number"
}

const lostDigits = "is in scientific notation and may have lost digits (export the column as text)"

// isNumeric reports whether a person would call the cell a number.
func isNumeric(cell []byte) bool {
	cell = bytes.TrimLeft(csv.Unquote(cell), "+-")
	return len(cell) > 0 && cell[0]-'0' <= 9 && len(bytes.TrimLeft(cell, "0123456789., '")) == 0 || isScientific(cell)
}

func isScientific(cell []byte) bool {
	rest := bytes.TrimLeft(cell, "0123456789.,")
	return len(rest) < len(cell) && len(rest) > 1 && rest[0]|0x20 == 'e' && len(bytes.TrimLeft(rest[1:], "+0123456789")) == 0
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

// holdsMobile reports whether line has eleven digits in a run, or grouped as 138-0000-1931.
func holdsMobile(line []byte) bool {
	var runs [3]int // the lengths of the last three groups of digits
	for _, c := range line {
		switch {
		case c-'0' <= 9:
			if runs[2]++; runs[2] == mobileDigits || runs == [3]int{3, 4, 4} {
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
