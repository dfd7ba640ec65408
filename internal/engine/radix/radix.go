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
	"slices"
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
	differing := differingBits(entries)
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
	limit := min(bits.Len(uint(len(entries)))+1, bits.Len(uint(len(counts)))-1)
	d, width, complete := chooseDigit(differing, limit)
	ends := counts[:1<<width]
	largest := d.scatter(entries, scratch, ends)
	if complete {
		return
	}
	// Neighbouring small buckets are left to one insertion sort.
	var start, unsorted uint32
	if largest > insertionLimit {
		for _, end := range ends {
			if end-start > insertionLimit {
				insertionSort(entries[unsorted:start])
				Sort(entries[start:end], scratch)
				unsorted = end
			}
			start = end
		}
	}
	insertionSort(entries[unsorted:])
}

// scatter orders entries by their digit. It fills ends, which must be zero, with
// the end of each bucket, and returns the size of the largest.
func (d *digit) scatter(entries, scratch []Entry, ends []uint32) (largest uint32) {
	for i := range entries {
		ends[d.of(entries[i].Word)]++
	}
	var total uint32
	for i, count := range ends {
		ends[i] = total
		total += count
		largest = max(largest, count)
	}
	for _, e := range entries {
		next := &ends[d.of(e.Word)]
		scratch[*next] = e
		*next++
	}
	copy(entries, scratch)
	return largest
}

func differingBits(entries []Entry) (differing uint64) {
	for i := range entries {
		differing |= entries[i].Word ^ entries[0].Word
	}
	return differing
}

// Ranges is a partial Sort. It yields the entries in slices of at most limit, each in
// any order, so that no Word in a slice is larger than one in the next.
func Ranges(entries, scratch []Entry, limit int) iter.Seq[[]Entry] {
	return func(yield func([]Entry) bool) { ranges(entries, scratch, limit, yield) }
}

func ranges(entries, scratch []Entry, limit int, yield func([]Entry) bool) bool {
	differing := differingBits(entries)
	if differing == 0 || len(entries) <= limit {
		for equal := range slices.Chunk(entries, limit) {
			if !yield(equal) {
				return false
			}
		}
		return true
	}
	// Buckets of about an eighth of the limit fill the slices well.
	d, width, _ := chooseDigit(differing, min(bits.Len(uint(8*len(entries)/limit)), maxDigitBits))
	var counts [1 << maxDigitBits]uint32
	d.scatter(entries, scratch, counts[:1<<width])
	start, end := 0, 0 // of the buckets that are not yet yielded
	for _, bucketEnd := range counts[:1<<width] {
		if int(bucketEnd)-start > limit && end > start {
			if !ranges(entries[start:end], scratch, limit, yield) {
				return false
			}
			start = end
		}
		end = int(bucketEnd)
	}
	return ranges(entries[start:], scratch, limit, yield)
}

// digit gathers up to three groups of a word's bits into one number.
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
		// A group ends at a byte's border, where the next may start with shared bits.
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

// Groups yields each group of sorted entries that share a Word, with that Word.
// The caller may change a group.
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
