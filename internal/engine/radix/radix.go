// Package radix sorts small entries that stand for records.
//
// A comparison sort of whole records misses the cache and mispredicts at every
// step. Here each record is a 16-byte entry with a word of its key. Entries are
// distributed by the bits of that word which differ among them, so decimal
// digits cost four bits each and shared bytes cost nothing. Only entries that
// tie go back to their keys for the next word. Every sort is stable.
package radix

import (
	"iter"
	"math/bits"
)

// Entry stands for one record. For SortKeys, its key is arena[At:At+Len].
type Entry struct {
	Word    uint64
	At, Len uint32
}

// EntryCost is the bytes that sorting takes per record: an entry and its scratch twin.
const EntryCost = 32

const (
	insertionLimit = 24
	maxDigitBits   = 12 // the counts stay in the L1 cache
)

// Sort orders entries by Word. scratch must be at least as long.
func Sort(entries, scratch []Entry) {
	if len(entries) <= insertionLimit {
		insertionSort(entries)
		return
	}
	var differing uint64
	for i := range entries {
		differing |= entries[i].Word ^ entries[0].Word
	}
	switch {
	case differing == 0:
	case len(entries) < 1<<8:
		var counts [1 << 8]uint32 // clearing the large table would cost more than the sort
		distribute(entries, scratch, differing, counts[:])
	default:
		var counts [1 << maxDigitBits]uint32
		distribute(entries, scratch, differing, counts[:])
	}
}

// distribute sorts by the leading bits that differ, then each bucket by the rest.
func distribute(entries, scratch []Entry, differing uint64, counts []uint32) {
	d, width, complete := chooseDigit(differing, min(bits.Len(uint(len(entries)))+1, bits.Len(uint(len(counts)))-1))
	counts, scratch = counts[:1<<width], scratch[:len(entries)]
	for i := range entries {
		counts[d.of(entries[i].Word)]++
	}
	var total, largest uint32
	for i, n := range counts {
		counts[i], total, largest = total, total+n, max(largest, n)
	}
	for _, e := range entries {
		next := &counts[d.of(e.Word)]
		scratch[*next] = e
		*next++
	}
	copy(entries, scratch)
	if complete {
		return
	}
	// Small buckets are left to one insertion sort over each stretch of them.
	var start, stretch uint32
	if largest > insertionLimit {
		for _, end := range counts {
			if end-start > insertionLimit {
				insertionSort(entries[stretch:start])
				Sort(entries[start:end], scratch)
				stretch = end
			}
			start = end
		}
	}
	insertionSort(entries[stretch:])
}

// digit gathers up to three stretches of a word's bits into one number.
type digit struct {
	shift [3]uint8
	mask  [3]uint64
}

func (d *digit) of(word uint64) uint64 {
	return word>>(d.shift[0]&63)&d.mask[0] | word>>(d.shift[1]&63)&d.mask[1] | word>>(d.shift[2]&63)&d.mask[2]
}

// chooseDigit picks at most limit of the highest differing bits, and reports whether those are all.
func chooseDigit(differing uint64, limit int) (d digit, width int, complete bool) {
	var lows, sizes [3]int
	for i := 0; i < 3 && differing != 0 && width < limit; i++ {
		top := bits.Len64(differing)
		// A stretch ends at a byte's border, where the next may start with shared bits.
		sizes[i] = min((top-1)%8+1, limit-width)
		lows[i] = top - sizes[i]
		width += sizes[i]
		differing &= 1<<lows[i] - 1
	}
	below := width
	for i, size := range sizes {
		below -= size
		d.shift[i], d.mask[i] = uint8(lows[i]-below), (1<<size-1)<<below
	}
	return d, width, differing == 0
}

func insertionSort(entries []Entry) {
	for i := 1; i < len(entries); i++ {
		e, j := entries[i], i
		for ; j > 0 && entries[j-1].Word > e.Word; j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = e
	}
}

// Groups yields each stretch of sorted entries that share a Word, with that Word.
// The caller may change a stretch.
func Groups(entries []Entry) iter.Seq2[uint64, []Entry] {
	return func(yield func(uint64, []Entry) bool) {
		for len(entries) > 0 {
			word, n := entries[0].Word, 1
			for n < len(entries) && entries[n].Word == word {
				n++
			}
			if !yield(word, entries[:n]) {
				return
			}
			entries = entries[n:]
		}
	}
}
