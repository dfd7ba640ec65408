package radix

import (
	"encoding/binary"

	"keyroute/internal/offheap"
	"keyroute/internal/text/short"
)

// SortKeys orders entries by their keys, as unsigned bytes, and overwrites Word.
// arena must extend offheap.Padding bytes past the last key.
func SortKeys(entries, scratch []Entry, arena []byte) {
	if len(entries) > 1 {
		sortFrom(entries, scratch, arena, 0)
	}
}

// A word holds seven key bytes, then how many the key has left, up to eight.
// That count orders "a" before "a\x00", and says whether a tie is final.
const wordBytes = 7

// sortFrom sorts entries whose keys share their first depth bytes.
func sortFrom(entries, scratch []Entry, arena []byte, depth uint32) {
	depth += sharedPrefix(entries, arena, depth)
	for i := range entries {
		e := &entries[i]
		left := min(e.Len-depth, wordBytes+1)
		word := binary.BigEndian.Uint64(arena[e.At+depth:])
		e.Word = word&^(^uint64(0)>>(8*min(left, wordBytes))) | uint64(left)
	}
	Sort(entries, scratch)
	at, warmTo := 0, warmBatch
	for word, tied := range Groups(entries) {
		if at += len(tied); len(tied) > 1 && byte(word) > wordBytes {
			if at > warmTo && len(tied) < warmBatch {
				warm(entries[at-len(tied):], arena, depth+wordBytes)
				warmTo = at - len(tied) + warmBatch
			}
			sortFrom(tied, scratch, arena, depth+wordBytes)
		}
	}
}

// sharedPrefix returns how many bytes from depth on are the same in every key.
func sharedPrefix(entries []Entry, arena []byte, depth uint32) uint32 {
	first := entries[0]
	if first.Len-depth <= wordBytes {
		return 0
	}
	shared := arena[first.At+depth : first.At+first.Len]
	for i, e := range entries {
		if i%warmBatch == 0 && len(entries) >= warmBatch {
			warm(entries[i:], arena, depth)
		}
		if shared = shared[:short.CommonPrefix(shared, arena[e.At+depth:e.At+e.Len])]; len(shared) == 0 {
			break
		}
	}
	return uint32(len(shared))
}

const warmBatch = 64

// warm prefetches the keys of the first entries, from depth on.
func warm(entries []Entry, arena []byte, depth uint32) {
	var places [warmBatch]uint32
	entries = entries[:min(len(entries), warmBatch)]
	for i, e := range entries {
		places[i] = e.At + min(depth, e.Len)
	}
	offheap.Prefetch(arena, places[:len(entries)], 40)
}
