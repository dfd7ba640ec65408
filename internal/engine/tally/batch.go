package tally

import (
	"slices"

	"keyroute/internal/text/decimal"
)

// Batch is some rows, column by column. Their keys are in Digits or in Texts. No value is negative.
type Batch struct {
	Digits []decimal.Key
	Texts  [][]byte
	Values [][]uint64
}

// Len returns the number of rows.
func (b *Batch) Len() int { return len(b.Digits) + len(b.Texts) }

// Resize makes room for so many rows, and keeps those that are there.
func (b *Batch) Resize(rows, width int, textKeys bool) {
	if textKeys {
		b.Texts = resize(b.Texts, rows)
	} else {
		b.Digits = resize(b.Digits, rows)
	}
	b.Values = resize(b.Values, width)
	for i := range b.Values {
		b.Values[i] = resize(b.Values[i], rows)
	}
}

func resize[T any](s []T, n int) []T { return slices.Grow(s, max(n-len(s), 0))[:n] }

// Key returns a row's key as text, using buffer if it must.
func (b *Batch) Key(row int, buffer *[16]byte) []byte {
	if b.Texts != nil {
		return b.Texts[row]
	}
	return b.Digits[row].Text(buffer)
}

// Row fills values with those of a row.
func (b *Batch) Row(row int, values []uint64) {
	for i, column := range b.Values {
		values[i] = column[row]
	}
}

// Move copies one row over another.
func (b *Batch) Move(from, to int) {
	if b.Texts != nil {
		b.Texts[to] = b.Texts[from]
	} else {
		b.Digits[to] = b.Digits[from]
	}
	for _, column := range b.Values {
		column[to] = column[from]
	}
}
