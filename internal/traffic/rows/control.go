package rows

import (
	"fmt"
	"io"
	"math/big"
	"math/bits"

	"keyroute/internal/hadoop/counter"
	"keyroute/internal/text/decimal"
)

// CounterGroup holds the traffic job's counters.
const CounterGroup = "keyroute"

// GrandTotal is the sum of one value over many rows. Each key's sum fits in 63 bits, but all together need not.
type GrandTotal struct{ high, low uint64 }

func (t *GrandTotal) add(other GrandTotal) {
	var carry uint64
	t.low, carry = bits.Add64(t.low, other.low, 0)
	t.high += other.high + carry
}

// addColumn adds values without a carry where none can arise, which takes half the time.
func (t *GrandTotal) addColumn(values []uint64) {
	var sum, usedBits uint64
	rest := values
	for ; len(rest) >= 4; rest = rest[4:] {
		sum += (rest[0] + rest[1]) + (rest[2] + rest[3])
		usedBits |= (rest[0] | rest[1]) | (rest[2] | rest[3])
	}
	if bits.Len64(usedBits)+bits.Len(uint(len(values))) > 64 {
		sum, rest = 0, values
	}
	t.add(GrandTotal{low: sum})
	for _, value := range rest {
		t.add(GrandTotal{low: value})
	}
}

// Text returns the exact total, with some decimal places.
func (t GrandTotal) Text(places int) string {
	whole := new(big.Int).SetUint64(t.high)
	whole.Lsh(whole, 64).Add(whole, new(big.Int).SetUint64(t.low))
	return string(decimal.InsertPoint(whole.Append(nil, 10), 0, places))
}

// ControlTotals has the GrandTotal of each value. A job has lost and gained nothing if those that it read equal those that it summed.
type ControlTotals []GrandTotal

func (c *ControlTotals) grow(values int) {
	for len(*c) < values {
		*c = append(*c, GrandTotal{})
	}
}

// AddColumns adds some rows, given by column.
func (c *ControlTotals) AddColumns(columns [][]uint64) {
	c.grow(len(columns))
	for i, column := range columns {
		(*c)[i].addColumn(column)
	}
}

// AddRow adds one row.
func (c *ControlTotals) AddRow(values []uint64) {
	c.grow(len(values))
	for i, value := range values {
		(*c)[i].add(GrandTotal{low: value})
	}
}

// Add adds the totals of other rows.
func (c *ControlTotals) Add(other ControlTotals) {
	c.grow(len(other))
	for i, total := range other {
		(*c)[i].add(total)
	}
}

// Of returns the total of the value at an index, which is 0 if there was no row.
func (c ControlTotals) Of(index int) GrandTotal {
	if index < len(c) {
		return c[index]
	}
	return GrandTotal{}
}

// mostCounters leaves a job of many values within Hadoop's limit. The values after those share one.
const mostCounters = 8

// Report adds the first values to counters such as "Value 1 read". Past 2⁶³ those wrap around, alike on both sides.
func (c ControlTotals) Report(stderr io.Writer, values int, verb string) {
	for i := range values {
		name := fmt.Sprintf("Value %d %s", i+1, verb)
		if i >= mostCounters {
			name = "Further values " + verb
		}
		counter.Report(stderr, counter.Name{Group: CounterGroup, Counter: name}, int64(c.Of(i).low))
	}
}
