package tally

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"

	"keyroute/internal/offheap"
	"keyroute/internal/text/fastbytes"
)

// Most text keys are short. Calling the runtime to hash and to compare each one would cost more
// than the work, so those of up to fastbytes.Short are read as four masked words, in loops that call nothing.

// In the arena, a text key is stored as:
//
//	length (4 bytes) | its slot, noted by a flush (4) | key
const textHeader = 8

// findTexts first finds the slot that has each key's hash, so that the key
// stored there can be prefetched before it is compared.
func (t *Table) findTexts(keys [][]byte) {
	t.hashTexts(keys)
	searching, next := t.searching[:len(keys)], t.next[:len(keys)]
	for row, tag := range t.tags {
		searching[row], next[row] = uint32(row), t.home(tag)
	}
	for left := len(keys); left > 0; {
		t.prefetch(next[:left])
		left = t.probeHashes(searching[:left], next[:left])
		for i, at := range next[:left] {
			next[i] = t.after(at)
		}
	}

	if t.used == 0 { // compareShort needs a key at offset 0
		t.found[0] = t.findText(keys[0], t.tags[0], t.found[0])
	}
	slots := t.slots
	for row, at := range t.found {
		next[row] = uint32(slots[at])
	}
	compared := max(len(keys[0]), fastbytes.Short) // compareShort reads past the end of a shorter key
	offheap.Prefetch(t.arena, next, min(textHeader+compared, offheap.Padding))
	for _, row := range searching[:compareShort(keys, t.arena, next, searching)] {
		t.found[row] = t.findText(keys[row], t.tags[row], t.found[row])
	}
}

// hashTexts sets each row's tag to the hash half of its key's.
func (t *Table) hashTexts(keys [][]byte) {
	t.tags = resize(t.tags, len(keys))
	for _, row := range t.searching[:hashShort(keys, &t.wordSeeds, t.tags, t.searching)] {
		key := keys[row]
		if len(key) > fastbytes.Short {
			t.tags[row] = tagOf(maphash.Bytes(t.textSeed, key))
			continue
		}
		padded := append(make([]byte, 0, fastbytes.Short), key...)
		hashShort([][]byte{padded}, &t.wordSeeds, t.tags[row:], nil)
	}
}

func tagOf(hash uint64) uint64 { return hash>>32<<32 | 1<<32 }

// hashShort sets the tags of the keys that can be read as words. It lists the other rows, and counts them.
// The hash leaves out the length, so a key collides with itself plus NUL bytes. That is at most 32 keys.
func hashShort(keys [][]byte, seeds *[4]uint64, tags []uint64, others []uint32) (left int) {
	tags = tags[:len(keys)]
	for row, key := range keys {
		if !fastbytes.Fits(key) {
			others[left] = uint32(row)
			left++
			continue
		}
		text, mask := fastbytes.BlockOf(key), fastbytes.Mask(len(key))
		high1, low1 := bits.Mul64(text.At(0)&mask[0]^seeds[0], text.At(1)&mask[1]^seeds[1])
		high2, low2 := bits.Mul64(text.At(2)&mask[2]^seeds[2], text.At(3)&mask[3]^seeds[3])
		tags[row] = tagOf((high1 ^ low1 ^ high2 ^ low2) * 0xd6e8feb86659fd93)
	}
	return left
}

// probeHashes is one round, like probeDigits. A row stops at an empty slot, or at one that has its hash.
func (t *Table) probeHashes(searching, next []uint32) (left int) {
	slots, tags, found := t.slots, t.tags, t.found
	next = next[:len(searching)]
	for i, row := range searching {
		at := next[i]
		tag := slots[at]
		found[row] = at
		searching[left], next[left] = row, at
		left += int(nonzero(tag) & nonzero((tag^tags[row])>>32))
	}
	return left
}

// compareShort lists and counts the rows whose keys are long, or differ from those at their offsets in the arena.
// An empty slot gives offset 0. A key that is stored there would have found its own slot, so it differs.
func compareShort(keys [][]byte, arena []byte, offsets, others []uint32) (left int) {
	offsets = offsets[:len(keys)]
	for row, key := range keys {
		difference := uint64(1)
		if fastbytes.Fits(key) {
			entry := arena[offsets[row]:][:textHeader+fastbytes.Short]
			a, b, mask := fastbytes.BlockOf(key), fastbytes.BlockOf(entry[textHeader:]), fastbytes.Mask(len(key))
			difference = uint64(binary.LittleEndian.Uint32(entry)) ^ uint64(len(key))
			difference |= (a.At(0)^b.At(0))&mask[0] | (a.At(1)^b.At(1))&mask[1] | (a.At(2)^b.At(2))&mask[2] | (a.At(3)^b.At(3))&mask[3]
		}
		others[left] = uint32(row)
		left += int(nonzero(difference))
	}
	return left
}

// findText searches on from a slot, and returns the key's. It adds a key that is new.
func (t *Table) findText(key []byte, hash uint64, at uint32) uint32 {
	for ; t.slots[at] != 0; at = t.after(at) {
		if t.slots[at]>>32 == hash>>32 && string(t.text(t.slots[at])) == string(key) {
			return at
		}
	}
	t.slots[at] = hash | uint64(t.arenaUsed)
	binary.LittleEndian.PutUint32(t.arena[t.arenaUsed:], uint32(len(key)))
	t.arenaUsed += textHeader + copy(t.arena[t.arenaUsed+textHeader:], key)
	t.used++
	return at
}

func (t *Table) text(tag uint64) []byte {
	entry := t.arena[uint32(tag):]
	return entry[textHeader:][:binary.LittleEndian.Uint32(entry)]
}
