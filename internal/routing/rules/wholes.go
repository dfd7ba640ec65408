package rules

import "keyroute/internal/text/fastbytes"

// wholeKeys finds the group of a key that a rule names in full.
type wholeKeys struct {
	groups map[string]int

	// Most such rules are a few short codes. A slot holds one as a word, which is several
	// times quicker to find. It is only a shortcut: of two keys for one slot, one is left out.
	slots *[1 << slotBits]slot
}

type slot struct {
	word  uint64
	group int
}

const slotBits = 12

// wordOf returns the bytes of a short key with its length above them, so that no word is zero.
func wordOf(key []byte) (word uint64, ok bool) {
	if len(key) == 0 || len(key) > 7 || !fastbytes.Fits(key) {
		return 0, false
	}
	text := fastbytes.BlockOf(key).At(0) & fastbytes.Mask(len(key))[0]
	return text | uint64(len(key))<<56, true
}

func (w *wholeKeys) slotOf(word uint64) *slot {
	const goldenRatio = 0x9e3779b97f4a7c15
	return &w.slots[word*goldenRatio>>(64-slotBits)]
}

func (w *wholeKeys) find(key []byte) int {
	if word, ok := wordOf(key); ok && w.slots != nil {
		if s := w.slotOf(word); s.word == word {
			return s.group
		}
	}
	if group, found := w.groups[string(key)]; found {
		return group
	}
	return noGroup
}

// index fills the slots, once every key is in. Among many keys, too few would find theirs.
func (w *wholeKeys) index() {
	w.slots = nil
	if len(w.groups) == 0 || len(w.groups) > 1<<slotBits/2 {
		return
	}
	w.slots = new([1 << slotBits]slot)
	padded := make([]byte, 0, fastbytes.Short)
	for key, group := range w.groups {
		if word, ok := wordOf(append(padded, key...)); ok {
			*w.slotOf(word) = slot{word, group}
		}
	}
}
