package rows

import (
	"bytes"
	"slices"

	"keyroute/internal/engine/tally"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/short"
	"keyroute/internal/traffic/period"
)

// KeyJoiner stands between the parts of a compound key. It is not a tab, so Hadoop sees
// one key field. It sorts below text, so keys are ordered by their first part, then their second.
const KeyJoiner = '\x01'

// FirstPart returns the first part of a compound key.
func FirstPart(key []byte) []byte {
	if i := bytes.IndexByte(key, KeyJoiner); i >= 0 {
		return key[:i]
	}
	return key
}

// holdsJoiner reports whether a part of a key has KeyJoiner, or the one byte that sorts below it.
func holdsJoiner(part []byte) bool {
	return slices.ContainsFunc(part, func(c byte) bool { return c <= KeyJoiner })
}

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

// keyBuilder turns a batch into the keys and values that are summed.
type keyBuilder struct {
	*Options
	clock  *period.Clock
	out    tally.Batch
	digits [][short.Bytes]byte
	keys   [][]byte
	joined []byte // holds keys
}

// build returns the rows of a batch, which last until the next call.
func (k *keyBuilder) build(b *batch) *tally.Batch {
	switch {
	case k.rebuildsKeys():
		k.out.Texts = k.rebuild(b)
	case k.TextKey:
		k.out.Texts = b.texts[0]
	default:
		k.out.Digits = b.phones
	}
	k.out.Values = b.values
	return &k.out
}

func (k *keyBuilder) rebuild(b *batch) [][]byte {
	k.keys = resize(k.keys, b.size)
	laterParts := b.texts
	if k.TextKey {
		copy(k.keys, b.texts[0])
		laterParts = b.texts[1:]
	} else {
		k.digits = resize(k.digits, b.size)
		for row, phone := range b.phones {
			k.keys[row] = k.digits[row][:len(phone.Text((*[16]byte)(k.digits[row][:])))]
		}
	}
	if k.GroupOf != nil {
		for row, key := range k.keys {
			k.keys[row] = k.GroupOf(key)
		}
	}
	if k.IsCompound() {
		k.join(laterParts, b.periods)
	}
	return k.keys
}

// join appends the later parts and the period to each key.
func (k *keyBuilder) join(laterParts [][][]byte, periods []period.Period) {
	joined := k.joined[:0]
	for row, first := range k.keys {
		start := len(joined)
		joined = short.Append(joined, first)
		for _, part := range laterParts {
			joined = short.Append(append(joined, KeyJoiner), part[row])
		}
		if len(periods) > 0 {
			joined = short.Append(append(joined, KeyJoiner), k.clock.Label(periods[row]))
		}
		k.keys[row] = joined[start:]
	}
	k.joined = joined
}
