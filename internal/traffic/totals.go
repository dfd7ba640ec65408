package traffic

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"keyroute/internal/engine/tally"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/fastbytes"
	"keyroute/internal/text/quote"
)

// Totals is the end of the reduce step. It takes each key once, with its final sums,
// adds their total, ranks them if it was asked to, and writes a line for each.
type Totals struct {
	// Lines counts the lines written.
	Lines int64

	format    *Format
	schema    *Schema
	formatter lineFormatter
	out       lineBuffer
	buffer    *totalsBuffer
	ranking   *ranking // nil for key order

	digits  [][fastbytes.Short]byte
	sums    []uint64
	numbers []uint64 // of a line: values, total, count
}

// A job has Totals for each range of keys, so they pass their buffers on.
type totalsBuffer [flushBytes + 4<<10]byte

var totalsBuffers = sync.Pool{New: func() any { return new(totalsBuffer) }}

// NewTotals returns Totals that write to out. A ranking stays within memory bytes.
func NewTotals(format *Format, schema *Schema, memory int, out io.Writer) *Totals {
	t := &Totals{
		format: format, schema: schema, formatter: newLineFormatter(format, schema), out: lineBuffer{out: out},
		sums: make([]uint64, schema.width()), numbers: make([]uint64, len(format.numberNames(schema))),
	}
	t.buffer = totalsBuffers.Get().(*totalsBuffer)
	t.out.pending = t.buffer[:0]
	if format.Ranked() {
		t.ranking = newRanking(format.Top, memory)
	}
	return t
}

// Close frees the buffers.
func (t *Totals) Close() {
	totalsBuffers.Put(t.buffer)
	if t.ranking != nil {
		t.ranking.close()
	}
}

// AddBatch is Add for each row of a batch.
func (t *Totals) AddBatch(batch *tally.Batch) error {
	// Reading a key's digits just after writing them stalls store forwarding, so all are written first.
	t.digits = slices.Grow(t.digits[:0], len(batch.Digits))[:len(batch.Digits)]
	for row, key := range batch.Digits {
		key.Text((*[16]byte)(t.digits[row][:]))
	}
	for row := range batch.Len() {
		var key []byte
		if batch.Texts != nil {
			key = batch.Texts[row]
		} else {
			key = t.digits[row][:batch.Digits[row].Len()]
		}
		batch.Row(row, t.sums)
		if err := t.Add(key, t.sums); err != nil {
			return err
		}
	}
	return nil
}

// Add takes the next key, with its values and then its count.
func (t *Totals) Add(key []byte, sums []uint64) error {
	if t.ranking == nil {
		return t.write(key, sums)
	}
	if t.format.Rank > 0 {
		return t.ranking.add(sums[t.format.Rank-1], key, sums)
	}
	total, fits := addUp(sums[:t.schema.Values()])
	if !fits {
		return tally.OverflowError(key)
	}
	return t.ranking.add(total, key, sums)
}

// Finish writes what is left after the last key.
func (t *Totals) Finish(ctx context.Context) error {
	if t.ranking != nil {
		if err := t.ranking.each(ctx, t.sums, t.write); err != nil {
			return err
		}
	}
	return t.out.Flush()
}

// addUp returns the total of some values, and whether it fits in 63 bits.
func addUp(values []uint64) (total uint64, fits bool) {
	var usedBits uint64
	for _, value := range values {
		total += value
		usedBits |= total
	}
	return total, int64(usedBits) >= 0
}

func (t *Totals) write(key []byte, sums []uint64) error {
	numbers := sums
	if !t.format.NoTotal {
		values := t.schema.Values()
		total, fits := addUp(sums[:values])
		if !fits {
			return tally.OverflowError(key)
		}
		numbers = t.numbers
		for i := range values { // quicker than copy, for so few
			numbers[i] = sums[i]
		}
		numbers[values] = total
		if t.schema.counted {
			numbers[values+1] = sums[values]
		}
	}
	t.Lines++
	if t.formatter.isPlain { // the common line, without the formatter's calls
		return t.out.update(append(decimal.AppendCells(fastbytes.Append(t.out.pending, key), numbers), '\n'))
	}
	if t.format.Style.IsCSV() && !utf8.Valid(key) {
		return fmt.Errorf("the key %s is not UTF-8, which a CSV report is\n"+
			"cure: name the logs' encoding to mapper or localrun traffic, as in --encoding gbk; save a rules file as UTF-8", quote.Excerpt(key))
	}
	return t.out.update(t.formatter.append(t.out.pending, key, numbers))
}
