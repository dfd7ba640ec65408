package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// A number with decimal places is held as a whole number of its smallest unit, so its sums are exact.

// MaxPlaces leaves one digit before the point.
const MaxPlaces = 18

// Powers holds 10 to the power of each number of places.
var Powers = [MaxPlaces + 1]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// AppendScaled appends a number with exactly some places, as in 0.30.
func AppendScaled(dst []byte, value uint64, places int) []byte {
	return InsertPoint(strconv.AppendUint(dst, value, 10), len(dst), places)
}

// InsertPoint turns the digits from some offset of text into a number with some places.
func InsertPoint(text []byte, from, places int) []byte {
	if places == 0 {
		return text
	}
	for len(text)-from <= places {
		text = slices.Insert(text, from, '0')
	}
	return slices.Insert(text, len(text)-places, '.')
}

// ScaledParser is ParseValues for numbers with up to some places.
type ScaledParser struct {
	wholes, fractions []Span
	fractionValues    []uint64
}

// Parse reads the digits on each side of the point as a column of their own, and joins the two.
func (p *ScaledParser) Parse(text []byte, spans []Span, places int, values []uint64) (ok bool) {
	count := len(spans)
	p.wholes, p.fractions = slices.Grow(p.wholes[:0], count)[:count], slices.Grow(p.fractions[:0], count)[:count]
	p.fractionValues = slices.Grow(p.fractionValues[:0], count)[:count]
	cutAtPoints(text, spans, p.wholes, p.fractions)
	ParseValues(text, p.wholes, values)
	ParseValues(text, p.fractions, p.fractionValues)

	ok = true
	unit := Powers[places]
	tooLarge := math.MaxInt64 / unit
	fractions, fractionValues := p.fractions[:count], p.fractionValues[:count]
	for i, whole := range values[:count] {
		fraction, digits := fractionValues[i], int(fractions[i].Len)
		if digits < 0 { // there is no point
			fraction, digits = 0, 0
		}
		if whole >= tooLarge || fraction == NoValue || digits > places {
			values[i], ok = NoValue, false
			continue
		}
		values[i] = whole*unit + fraction*Powers[places-digits]
	}
	return ok
}

// cutAtPoints gives a span without a point in its first 16 bytes a fraction of a length below 0.
func cutAtPoints(text []byte, spans, wholes, fractions []Span) {
	wholes, fractions = wholes[:len(spans)], fractions[:len(spans)]
	for i, span := range spans {
		cell := (*[16]byte)(text[span.At:])
		low, high := firstPoint(binary.LittleEndian.Uint64(cell[:])), firstPoint(binary.LittleEndian.Uint64(cell[8:]))
		point := min(low+high&-(low>>3), span.Len)
		if point == 16 {
			point = span.Len
		}
		wholes[i] = Span{span.At, point}
		fractions[i] = Span{span.At + min(point+1, span.Len), span.Len - point - 1}
	}
}

// firstPoint returns the index of the first point among the bytes of a word, or 8.
func firstPoint(word uint64) int32 {
	const ones = 0x0101010101010101
	word ^= '.' * ones
	return int32(bits.TrailingZeros64((word-ones)&^word&(0x80*ones)) / 8)
}

// WithCommas groups the digits before a number's point in thousands.
func WithCommas(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}
