package rows

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"keyroute/internal/engine/tally"
	"keyroute/internal/hadoop/route"
	"keyroute/internal/routing/rules"
	"keyroute/internal/text/csv"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/fastbytes"
	"keyroute/internal/text/lines"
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

const (
	emptyKey   = "is empty, but is the key"
	notDecoded = "has bytes that are not in the encoding"
)

// readText returns a part of a key that is text. If the cell cannot be one, problem says why.
func (r *rowReader) readText(part int, cell []byte) (text []byte, problem string) {
	if r.layout.isReport {
		cell = csv.TrimApostrophe(cell)
	}
	switch {
	case part == 0 && len(cell) == 0:
		return nil, emptyKey
	case part == 0 && route.IsField(cell):
		return nil, "would be taken for a route field"
	case bytes.IndexByte(cell, '\t') >= 0:
		return nil, "holds a tab, which a key cannot"
	case bytes.IndexByte(cell, lines.Joint) >= 0:
		return nil, "holds a line end, which a key cannot"
	case r.IsCompound() && holdsJoiner(cell):
		return nil, "holds the byte 0x00 or 0x01, which a compound key cannot"
	case r.Encoding != nil && bytes.Contains(cell, replacement): // different keys would become one
		return nil, notDecoded
	}
	return cell, ""
}

// replacement is what a decoder writes for bytes that it does not know.
var replacement = []byte(string(utf8.RuneError))

// keyBuilder turns a batch into the keys and values that are summed.
type keyBuilder struct {
	*Options
	clock  *period.Clock
	out    tally.Batch
	digits [][fastbytes.Short]byte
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
	laterParts := b.texts
	if k.TextKey {
		k.keys = append(k.keys[:0], b.texts[0]...)
		laterParts = b.texts[1:]
	} else {
		k.startWithPhones(b.phones)
	}
	if k.ByGroup != nil {
		for row, key := range k.keys {
			k.keys[row] = k.ByGroup.Name(k.ByGroup.rules.Partition(key))
		}
	}
	if k.IsCompound() {
		k.join(laterParts, b.periods)
	}
	return k.keys
}

func (k *keyBuilder) startWithPhones(phones []decimal.Key) {
	k.keys, k.digits = resize(k.keys, len(phones)), resize(k.digits, len(phones))
	for row, phone := range phones {
		digits := k.digits[row][:] // its spare capacity lets fastbytes.Append copy whole words
		phone.Text((*[16]byte)(digits))
		k.keys[row] = digits[:phone.Len()]
	}
}

// join appends the later parts and the period to each key.
func (k *keyBuilder) join(laterParts [][][]byte, periods []period.Period) {
	joined := k.joined[:0]
	for row, first := range k.keys {
		start := len(joined)
		joined = fastbytes.Append(joined, first)
		for _, part := range laterParts {
			joined = fastbytes.Append(append(joined, KeyJoiner), part[row])
		}
		if len(periods) > 0 {
			joined = fastbytes.Append(append(joined, KeyJoiner), k.clock.Label(periods[row]))
		}
		k.keys[row] = joined[start:]
	}
	k.joined = slices.Grow(joined, fastbytes.Short) // so that the next batch's last keys can be read as words
}

// CellText makes a name safe for a key or a cell: its control bytes become spaces.
func CellText(name string) string {
	text := []byte(name) // not runes, since it may be in any encoding
	for i, c := range text {
		text[i] = max(c, ' ')
	}
	return string(text)
}

// Groups gives the groups of some rules the names that they are summed under.
type Groups struct {
	rules *rules.Rules
	names [][]byte // in key order
	ranks []int    // by group: the index of its name
}

// NewGroups returns the Groups of some rules.
func NewGroups(r *rules.Rules) *Groups {
	var byGroup [][]byte
	for _, group := range r.Groups {
		byGroup = append(byGroup, []byte(CellText(group.Name)))
	}
	g := &Groups{rules: r, names: slices.SortedFunc(slices.Values(byGroup), bytes.Compare)}
	for _, name := range byGroup {
		rank, _ := slices.BinarySearchFunc(g.names, name, bytes.Compare)
		g.ranks = append(g.ranks, rank)
	}
	return g
}

// Name returns the key of a group.
func (g *Groups) Name(group int) []byte { return g.names[g.ranks[group]] }
