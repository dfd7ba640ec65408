package rows

import (
	"slices"

	"keyroute/internal/text/decimal"
	"keyroute/internal/traffic/period"
)

// batch is some rows, column by column. Each column is a field of row.
type batch struct {
	size    int
	phones  []decimal.Key // empty if the first part of the key is text
	texts   [][][]byte
	periods []period.Period // empty without Options.Per
	values  [][]uint64

	copies []byte // holds the texts that set has copied
}

// reset empties the batch, and gives it the columns that the options call for.
func (b *batch) reset(o *Options, size int) {
	b.size, b.copies = size, b.copies[:0]
	textParts := max(len(o.Keys), 1)
	if !o.TextKey {
		textParts--
		b.phones = resize(b.phones, size)
	}
	if o.Per != "" {
		b.periods = resize(b.periods, size)
	}
	b.texts = resize(b.texts, textParts)
	for i := range b.texts {
		b.texts[i] = resize(b.texts[i], size)
	}
	b.values = resize(b.values, o.Width())
	for i := range b.values {
		b.values[i] = resize(b.values[i], size)
	}
	if o.Count {
		counts := b.values[len(b.values)-1]
		for i := range counts {
			counts[i] = 1
		}
	}
}

func resize[T any](s []T, n int) []T { return slices.Grow(s, max(n-len(s), 0))[:n] }

// set copies a row into the batch.
func (b *batch) set(at int, r *row) {
	if len(b.phones) > 0 {
		b.phones[at] = r.phone
	}
	if len(b.periods) > 0 {
		b.periods[at] = r.period
	}
	for i, text := range r.texts {
		b.copies = append(b.copies, text...)
		b.texts[i][at] = b.copies[len(b.copies)-len(text):]
	}
	for i, value := range r.values {
		b.values[i][at] = value
	}
}

// copyRow copies a row that has no texts from another batch.
func (b *batch) copyRow(at int, from *batch, row int) {
	b.phones[at] = from.phones[row]
	if len(b.periods) > 0 {
		b.periods[at] = from.periods[row]
	}
	for i, column := range from.values {
		b.values[i][at] = column[row]
	}
}

// drop removes the rows at some indexes, which are in order.
func (b *batch) drop(indexes []int) {
	if len(indexes) == 0 {
		return
	}
	b.size -= len(indexes)
	b.phones = without(b.phones, indexes)
	b.periods = without(b.periods, indexes)
	for i := range b.texts {
		b.texts[i] = without(b.texts[i], indexes)
	}
	for i := range b.values {
		b.values[i] = without(b.values[i], indexes)
	}
}

func without[T any](column []T, indexes []int) []T {
	if len(column) == 0 {
		return column
	}
	kept := indexes[0]
	for i, dropped := range indexes {
		next := len(column)
		if i+1 < len(indexes) {
			next = indexes[i+1]
		}
		kept += copy(column[kept:], column[dropped+1:next])
	}
	return column[:kept]
}
