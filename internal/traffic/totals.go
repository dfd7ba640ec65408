package traffic

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"keyroute/internal/tally"
)

// ByTotal is the Rank that orders by the sum of all values.
const ByTotal = -1

// Format says how totals are written.
type Format struct {
	Rank     int // 0 for key order, ByTotal, or a value column
	Top      int // 0 for all
	NoTotal  bool
	Labelled bool
}

// Ranked reports whether the lines leave key order.
func (f *Format) Ranked() bool { return f.Rank != 0 || f.Top != 0 }

// CheckWidth fails if rows of so many values have no column to rank by.
func (f *Format) CheckWidth(width int) error {
	if f.Rank > width {
		return fmt.Errorf("--rank %d, but a row has %d values: give 1 to %d, or total", f.Rank, width, width)
	}
	return nil
}

// Totals is the reduce step: it sums neighbouring rows of the same key, and writes a line for each key.
type Totals struct {
	// Lines counts the lines written.
	Lines int64

	format  *Format
	out     lineWriter
	ranking *ranking
	key     []byte
	sums    []uint64
}

// NewTotals returns Totals that write to out. A ranking stays within memory bytes.
func NewTotals(format *Format, memory int, out io.Writer) *Totals {
	t := &Totals{format: format, out: lineWriter{to: out}}
	if format.Ranked() {
		t.ranking = newRanking(format.Top, memory)
	}
	return t
}

// Close frees what a ranking holds.
func (t *Totals) Close() {
	if t.ranking != nil {
		t.ranking.close()
	}
}

// Add takes the next row. Every row has as many values as the first.
func (t *Totals) Add(key []byte, values []uint64) error {
	if string(key) != string(t.key) || t.sums == nil {
		if err := t.endKey(); err != nil {
			return err
		}
		t.key, t.sums = append(t.key[:0], key...), append(t.sums[:0], values...)
	} else if !tally.AddTo(t.sums, values) {
		return tally.OverflowError(key)
	}
	return nil
}

// Finish writes what is left after the last row.
func (t *Totals) Finish(ctx context.Context) error {
	if err := t.endKey(); err != nil {
		return err
	}
	if t.ranking != nil {
		err := t.ranking.each(ctx, len(t.sums), func(key []byte, sums []uint64) error {
			total, _ := totalOf(sums)
			return t.write(key, sums, total)
		})
		if err != nil {
			return err
		}
	}
	return t.out.Flush()
}

func totalOf(sums []uint64) (total uint64, fits bool) {
	var all uint64
	for _, sum := range sums {
		total += sum
		all |= total
	}
	return total, all>>63 == 0
}

func (t *Totals) endKey() error {
	if t.sums == nil {
		return nil
	}
	total, fits := totalOf(t.sums)
	byTotal := t.ranking != nil && t.format.Rank <= 0
	switch {
	case !fits && (byTotal || !t.format.NoTotal):
		return tally.OverflowError(t.key)
	case t.ranking == nil:
		return t.write(t.key, t.sums, total)
	case byTotal:
		return t.ranking.add(total, t.key, t.sums)
	default:
		return t.ranking.add(t.sums[t.format.Rank-1], t.key, t.sums)
	}
}

func (t *Totals) write(key []byte, sums []uint64, total uint64) error {
	t.Lines++
	line := append(t.out.pending, key...)
	if t.format.Labelled {
		return t.out.endLine(t.appendLabelled(line, key, sums, total))
	}
	for _, sum := range sums {
		line = appendValue(line, sum)
	}
	if !t.format.NoTotal {
		line = appendValue(line, total)
	}
	return t.out.endLine(line)
}

func (t *Totals) appendLabelled(line, key []byte, sums []uint64, total uint64) []byte {
	line = append(append(line, "\t[phone="...), key...)
	for i, sum := range sums {
		if len(sums) == 2 {
			line = append(line, [...]string{", upStream", ", downStream"}[i]...)
		} else {
			line = strconv.AppendInt(append(line, ", value"...), int64(i+1), 10)
		}
		line = strconv.AppendUint(append(line, '='), sum, 10)
	}
	if !t.format.NoTotal {
		line = strconv.AppendUint(append(line, ", total="...), total, 10)
	}
	return append(line, ']')
}
