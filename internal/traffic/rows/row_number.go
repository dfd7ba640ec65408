package rows

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"keyroute/internal/text/decimal"
)

const lostDigits = "is in scientific notation and may have lost digits (export the column as text)"

// readValue is ParseValue for a cell that may be one of the nulls.
func (r *rowReader) readValue(cell []byte, places int) (value uint64, problem string) {
	for _, null := range r.Nulls {
		if string(cell) == null && !r.layout.isReport {
			return 0, ""
		}
	}
	return parseScaled(cell, places)
}

// placesOf returns the decimal places of a layout's value. After the values, a report may have a count, which has none.
func (o *Options) placesOf(value int) int {
	if value >= o.ValueCount() {
		return 0
	}
	return o.Decimals
}

// parseScaled is ParseValue for a number with up to some places. It returns that many of their unit.
func parseScaled(cell []byte, places int) (value uint64, problem string) {
	if places == 0 {
		return ParseValue(cell)
	}
	whole, fraction, isPlain := cutFraction(cell)
	if !isPlain {
		if _, problem = ParseValue(cell); problem == notWhole || problem == "" {
			problem = "is not a number"
		}
		return 0, problem
	}
	// Further zeros change nothing, unless they may be thousands, as in 2.000.
	mayBeThousands := len(fraction) == 3 && len(whole) <= 3 && len(bytes.TrimLeft(whole, "0")) > 0
	if len(bytes.TrimRight(fraction, "0")) > places || len(fraction) > places && mayBeThousands {
		return 0, fmt.Sprintf("has more decimal places than %d", places)
	}
	digits := append(make([]byte, 0, 64), '0')
	digits = append(digits, whole...)
	digits = append(digits, fraction[:min(len(fraction), places)]...)
	for range places - len(fraction) {
		digits = append(digits, '0')
	}
	return ParseValue(digits)
}

// cutFraction cuts a number such as +1.50 at its point. isPlain is false unless it has digits, and only those, around that.
func cutFraction(cell []byte) (whole, fraction []byte, isPlain bool) {
	whole, fraction, _ = bytes.Cut(bytes.TrimPrefix(cell, []byte("+")), []byte("."))
	isDigits := func(text []byte) bool { return len(bytes.TrimLeft(text, "0123456789")) == 0 }
	return whole, fraction, len(whole)+len(fraction) > 0 && isDigits(whole) && isDigits(fraction)
}

const notWhole = "is not a whole number"

// ParseValue reads a whole number. If the cell is not one, problem says why.
func ParseValue(cell []byte) (value uint64, problem string) {
	if value, ok := parseCommon(cell); ok {
		return value, ""
	}
	cell = bytes.TrimPrefix(cell, []byte("+"))
	digits := 0
	for ; digits < len(cell) && isDigit(cell[digits]); digits++ {
		if value > math.MaxInt64/10 {
			value = math.MaxUint64
			break
		}
		value = 10*value + uint64(cell[digits]-'0')
	}
	switch rest := cell[digits:]; {
	case len(cell) == 0:
		return 0, "is empty"
	case value > math.MaxInt64:
		return 0, "overflows 64 bits"
	case len(rest) == 0:
		return value, ""
	case cell[0] == '-' && isNumeric(cell):
		return 0, "is negative"
	case digits > 0 && isNumeric(cell) && bytes.ContainsAny(cell, ", '"), value > 0 && digits <= 3 && startsWithThousands(rest):
		return 0, "has a separator that may mark thousands or decimals (save plain digits)"
	case digits > 0 && rest[0] == '.' && len(bytes.TrimLeft(rest[1:], "0")) == 0:
		return value, ""
	case isScientific(cell):
		return 0, lostDigits
	}
	return 0, notWhole
}

// parseCommon is the quick way to read 2481 or 2481.0.
func parseCommon(cell []byte) (value uint64, ok bool) {
	if cap(cell) < 16 { // decimal.Parse loads whole words
		return 0, false
	}
	n := len(cell)
	if n > 2 && cell[n-2] == '.' && cell[n-1] == '0' {
		n -= 2
	}
	return decimal.Parse(cell[:cap(cell)], n)
}

// startsWithThousands reports whether text is a dot and three digits, alone or before another dot.
func startsWithThousands(text []byte) bool {
	return len(text) >= 4 && text[0] == '.' && isNumeric(text[1:4]) && (len(text) == 4 || text[4] == '.')
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isWholeNumber(cell []byte) bool {
	_, problem := ParseValue(cell)
	return problem == ""
}

// isNumeric reports whether a person would call the cell a number.
func isNumeric(cell []byte) bool {
	cell = bytes.TrimLeft(cell, "+-")
	return len(cell) > 0 && isDigit(cell[0]) && len(bytes.TrimLeft(cell, "0123456789., '")) == 0 || isScientific(cell)
}

func isScientific(cell []byte) bool {
	exponent := bytes.TrimLeft(cell, "0123456789.,")
	hasMantissa := len(exponent) < len(cell)
	return hasMantissa && len(exponent) > 1 && (exponent[0] == 'e' || exponent[0] == 'E') &&
		len(bytes.TrimLeft(exponent[1:], "+0123456789")) == 0
}

// isNull reports whether the cell is what a database or a spreadsheet writes for a missing number.
func isNull(cell []byte) bool {
	return slices.ContainsFunc([]string{"NULL", "N/A", "#N/A", "NA", "NaN", "None", `\N`}, func(null string) bool {
		return bytes.EqualFold(cell, []byte(null))
	})
}

// mayBeNull reports whether a cell that is no value may stand for a missing one.
func mayBeNull(cell []byte) bool {
	return len(cell) <= len("(missing)") && (!bytes.ContainsAny(cell, "0123456789") || string(cell) == "-1")
}
