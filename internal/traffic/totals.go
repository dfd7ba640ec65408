package traffic

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"keyroute/internal/engine/tally"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/short"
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
	digits  [][short.Bytes]byte
	sums    []uint64
	cells   []uint64 // the sums and then their total
}

// NewTotals returns Totals that write to out. A ranking stays within memory bytes.
func NewTotals(format *Format, memory int, out io.Writer) *Totals {
	t := &Totals{format: format, out: lineWriter{to: out}, key: make([]byte, 0, short.Bytes)}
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
	if t.sums == nil {
		t.cells = make([]uint64, len(values)+1)
		t.sums = t.cells[:len(values)]
	} else if short.Equal(key, t.key) {
		for i, value := range values {
			if t.sums[i] += value; int64(t.sums[i]) < 0 {
				return tally.OverflowError(key)
			}
		}
		return nil
	} else if err := t.endKey(); err != nil {
		return err
	}
	t.key = short.Append(t.key[:0], key)
	for i := range t.sums { // quicker than copy, for so few
		t.sums[i] = values[i]
	}
	return nil
}

// AddBatch is Add for each row of a batch.
func (t *Totals) AddBatch(batch *tally.Batch) error {
	// Reading a key's digits just after writing them stalls store forwarding, so all are written first.
	t.digits = slices.Grow(t.digits[:0], len(batch.Digits))[:len(batch.Digits)]
	for row, key := range batch.Digits {
		key.Text((*[16]byte)(t.digits[row][:]))
	}
	values := make([]uint64, len(batch.Values))
	for row := range batch.Len() {
		var key []byte
		if batch.Texts != nil {
			key = batch.Texts[row]
		} else {
			key = t.digits[row][:batch.Digits[row].Len()]
		}
		batch.Row(row, values)
		if err := t.Add(key, values); err != nil {
			return err
		}
	}
	return nil
}

// Finish writes what is left after the last row.
func (t *Totals) Finish(ctx context.Context) error {
	if t.sums == nil {
		return nil
	}
	err := t.endKey()
	if err == nil && t.ranking != nil {
		err = t.ranking.each(ctx, t.sums, func(key []byte) error {
			t.addUp()
			return t.write(key)
		})
	}
	if err != nil {
		return err
	}
	return t.out.Flush()
}

// addUp puts the total after the sums, and reports whether it fits.
func (t *Totals) addUp() bool {
	var total, all uint64
	for _, sum := range t.sums {
		total += sum
		all |= total
	}
	t.cells[len(t.sums)] = total
	return int64(all) >= 0
}

func (t *Totals) endKey() error {
	byTotal := t.ranking != nil && t.format.Rank <= 0
	switch {
	case !t.addUp() && (byTotal || !t.format.NoTotal):
		return tally.OverflowError(t.key)
	case t.ranking == nil:
		return t.write(t.key)
	case byTotal:
		return t.ranking.add(t.cells[len(t.sums)], t.key, t.sums)
	default:
		return t.ranking.add(t.sums[t.format.Rank-1], t.key, t.sums)
	}
}

func (t *Totals) write(key []byte) error {
	t.Lines++
	line := short.Append(t.out.pending, key)
	switch {
	case t.format.Labelled:
		line = t.appendLabelled(line, key)
	case t.format.NoTotal:
		line = decimal.AppendCells(line, t.sums)
	default:
		line = decimal.AppendCells(line, t.cells)
	}
	return t.out.hold(append(line, '\n'))
}

func (t *Totals) appendLabelled(line, key []byte) []byte {
	line = append(append(line, "\t[phone="...), key...)
	for i, sum := range t.sums {
		if len(t.sums) == 2 {
			line = append(line, [...]string{", upStream", ", downStream"}[i]...)
		} else {
			line = strconv.AppendInt(append(line, ", value"...), int64(i+1), 10)
		}
		line = strconv.AppendUint(append(line, '='), sum, 10)
	}
	if !t.format.NoTotal {
		line = strconv.AppendUint(append(line, ", total="...), t.cells[len(t.sums)], 10)
	}
	return append(line, ']')
}
