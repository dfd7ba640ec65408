package compare

import (
	"bytes"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"keyroute/internal/engine/shuffle"
)

// The last digits of a sum of fractions depend on the order of its terms, which Hadoop leaves open.
//
// Rounding both outputs would not hide that: 0.1234567895 and 0.12345678949 round apart. So each lost
// line is paired with a gained one that is close to it. To bring those together, the changes are
// sorted by their text without numbers, and then by their numbers, coarsely. A line that
// finds no partner among its neighbours waits for one a little longer.

const (
	significantDigits = 9
	maxWaiting        = 256
)

// rounding pairs the changes that differ only in the last digits of numbers.
type rounding struct {
	tolerance Tolerance
	sorted    *shuffle.Sort
	record    []byte
}

func newRounding(tolerance Tolerance, memory int) *rounding {
	return &rounding{tolerance: tolerance, sorted: shuffle.NewSort(memory)}
}

func (r *rounding) close() { r.sorted.Close() }

// add stores a record: a sort key that ends in the change's place and line, then where those start, then its count.
func (r *rounding) add(c change) error {
	text, numbers := cutNumbers(c.line)
	record := binary.BigEndian.AppendUint64(r.record[:0], hashOf(c.place, text))
	for _, droppedBits := range []int{32, 8} { // the finer steps tell long ids apart
		offset := uint64(0x5555_5555) >> (32 - droppedBits) // keeps round numbers away from the edges of the steps
		for _, number := range numbers {
			value, _ := strconv.ParseFloat(number, 64)
			record = binary.BigEndian.AppendUint64(record, (math.Float64bits(value)+offset)>>droppedBits)
		}
	}
	start := len(record)
	record = append(record, c.place+"\x00"+c.line...)
	keyLength := len(record)
	record = binary.BigEndian.AppendUint64(record, uint64(start))
	r.record = binary.BigEndian.AppendUint64(record, uint64(c.gained))
	return r.sorted.Add(r.record, keyLength)
}

func decodeChange(record []byte, keyLength int) change {
	start, gained := binary.BigEndian.Uint64(record[keyLength:]), binary.BigEndian.Uint64(record[keyLength+8:])
	place, line, _ := bytes.Cut(record[start:keyLength], []byte{0})
	return change{string(place), string(line), int(gained)}
}

// unpaired returns the changes that have no partner.
func (r *rounding) unpaired(ctx context.Context) (left changes, err error) {
	var waiting []change
	err = r.sorted.Read(ctx, func(in *shuffle.Merge) error {
		for in.Next() {
			next := decodeChange(in.Record())
			if len(left.first) < shownLines { // after that, the verdict and what it shows are settled
				waiting = r.pairOff(waiting, &next)
			}
			if next.gained != 0 {
				waiting = append(waiting, next)
			}
			if len(waiting) > maxWaiting {
				left.add(waiting[0])
				waiting = waiting[1:]
			}
		}
		return nil
	})
	for _, c := range waiting {
		left.add(c)
	}
	return left, err
}

// pairOff cancels next against the waiting changes, as far as it can, and returns those that still wait.
func (r *rounding) pairOff(waiting []change, next *change) []change {
	for i := len(waiting) - 1; i >= 0 && next.gained != 0; i-- {
		other := &waiting[i]
		if other.gained*next.gained > 0 || other.place != next.place || !r.tolerance.areCloseLines(other.line, next.line) {
			continue
		}
		if rest := other.gained + next.gained; rest*next.gained > 0 {
			other.gained, next.gained = 0, rest
		} else {
			other.gained, next.gained = rest, 0
		}
	}
	return slices.DeleteFunc(waiting, func(c change) bool { return c.gained == 0 })
}

// areClose reports whether two numbers are less than one unit of their ninth significant digit apart.
// Integers must be equal, and so must numbers too short to have that digit, such as 1.1 and 1.10.
func areClose(a, b string) bool {
	x, _ := strconv.ParseFloat(a, 64)
	y, _ := strconv.ParseFloat(b, 64)
	if a == b || isInteger(a, x) && isInteger(b, y) || max(len(a), len(b)) <= significantDigits {
		return a == b
	}
	unit := math.Pow(10, math.Floor(math.Log10(max(math.Abs(x), math.Abs(y))))+1-significantDigits)
	return math.Abs(x-y) < unit*0.999 // the subtraction itself is not exact
}

// isInteger counts 12.0 too, unless it is so large that a float cannot hold its last digit.
func isInteger(number string, value float64) bool {
	return !strings.ContainsAny(number, ".eE") || value == math.Trunc(value) && math.Abs(value) < 1<<53
}

// cutNumbers returns a line with a 0 in place of each decimal number, and the numbers without their signs.
func cutNumbers(line string) (text string, numbers []string) {
	var rest strings.Builder
	for len(line) > 0 {
		if startsWithNegativeZero(line) && !strings.HasSuffix(rest.String(), "0") { // after a number, - is a dash
			line = line[1:]
		}
		length := numberLength(line)
		if length == 0 {
			rest.WriteByte(line[0])
			line = line[1:]
			continue
		}
		if dotted := len(line) - len(strings.TrimLeft(line, "0123456789.")); dotted > length+1 { // an address or a version
			rest.WriteString(line[:dotted])
			line = line[dotted:]
			continue
		}
		rest.WriteByte('0')
		numbers = append(numbers, line[:length])
		line = line[length:]
	}
	return rest.String(), numbers
}

// startsWithNegativeZero finds what a sum that cancels may be rounded to, by the order of its terms.
func startsWithNegativeZero(text string) bool {
	if !strings.HasPrefix(text, "-0") {
		return false
	}
	value, err := strconv.ParseFloat(text[:1+numberLength(text[1:])], 64)
	return err == nil && value == 0
}

// numberLength returns the length of the number that starts text, or 0.
func numberLength(text string) int {
	// after returns where the digits end that follow one of the marks at an offset, or that offset.
	after := func(offset int, marks ...string) int {
		for _, mark := range marks {
			digits, found := strings.CutPrefix(text[offset:], mark)
			if rest := strings.TrimLeft(digits, "0123456789"); found && len(rest) < len(digits) {
				return len(text) - len(rest)
			}
		}
		return offset
	}
	if text[0] < '0' || text[0] > '9' {
		return 0
	}
	return after(after(after(0, ""), "."), "e", "e+", "e-", "E", "E+", "E-")
}
