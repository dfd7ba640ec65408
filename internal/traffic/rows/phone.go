package rows

import (
	"bytes"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/decimal"
)

const (
	minPhoneDigits = 7
	mobileDigits   = 11
	deviceDigits   = 13 // of a SIM card in a meter or a car
)

// parsePhone reads a phone number however it is spelled. A Chinese mobile number
// loses its prefix. Any other number that starts with + starts with 00 instead.
func parsePhone(cell []byte) (phone decimal.Key, ok bool) {
	cell = trimZeroFraction(csv.Unquote(cell))
	if isDate(cell) {
		return 0, false
	}
	digits := make([]byte, 0, 32)
	for _, c := range cell {
		switch {
		case c == ' ' || c == '-' || c == '(' || c == ')':
		case c == '+' && len(digits) == 0:
			digits = append(digits, "00"...)
		default:
			digits = append(digits, c)
		}
	}
	if bytes.HasPrefix(digits, []byte("000")) && cell[0] == '+' { // +0086 has its zeros already
		digits = digits[2:]
	}
	phone = decimal.ParseKey(trimChinesePrefix(digits))
	return phone, phone.Len() >= minPhoneDigits
}

func isPhone(cell []byte) bool {
	_, ok := parsePhone(cell)
	return ok
}

// trimZeroFraction drops the .0 that pandas adds to a column with a missing number.
func trimZeroFraction(cell []byte) []byte {
	if whole, found := bytes.CutSuffix(bytes.TrimRight(cell, "0"), []byte(".")); found && len(whole)+1 < len(cell) {
		return whole
	}
	return cell
}

// trimChinesePrefix drops the country code or trunk prefix from before a mobile number.
func trimChinesePrefix(digits []byte) []byte {
	for _, prefix := range [...]string{"86", "0086", "086", "0"} {
		number, found := bytes.CutPrefix(digits, []byte(prefix))
		isDevice := len(number) == deviceDigits && (string(number[:2]) == "14" || string(number[:3]) == "106")
		if found && (len(number) == mobileDigits && number[0] == '1' || isDevice) {
			return number
		}
	}
	return digits
}

// isDate spots 2024-03-01, which without its dashes would pass for a phone number.
func isDate(cell []byte) bool {
	return len(cell) >= 10 && cell[4] == '-' && cell[7] == '-' && (len(cell) == 10 || cell[10] == ' ') && startsWithCentury(cell)
}

func startsWithCentury(text []byte) bool { return string(text[:2]) == "19" || string(text[:2]) == "20" }

func isMobile(phone decimal.Key) bool {
	var buffer [16]byte
	digits := phone.Text(&buffer)
	return len(digits) == mobileDigits && digits[0] == '1' && digits[1] >= '3'
}

// looksLikeTimeOrIMSI reports whether digits may be an epoch time, a date such as 20240301, or a SIM card's id.
func looksLikeTimeOrIMSI(key decimal.Key) bool {
	var buffer [16]byte
	digits := key.Text(&buffer)
	isEpoch := (len(digits) == 10 || len(digits) == 13) && digits[0] == '1'
	return isEpoch || startsWithCentury(digits) || len(digits) >= 14 && digits[0] != '0'
}

// holdsMobile reports whether line has eleven digits in a run, or grouped as 138-0000-1931.
func holdsMobile(line []byte) bool {
	var runs [3]int // the lengths of the last three groups of digits
	for _, c := range line {
		switch {
		case isDigit(c):
			runs[2]++
			if runs[2] == mobileDigits || runs == [3]int{3, 4, 4} {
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
