package radix

import (
	"iter"
	"math/bits"
	"slices"
)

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
	d, _ := chooseDigit(differing, min(bits.Len(uint(8*len(entries)/limit)), maxDigitBits))
	var counts [1 << maxDigitBits]uint32
	ends := d.distribute(entries, scratch, counts[:])
	start, end := 0, 0 // of the buckets that are not yet yielded
	for _, bucketEnd := range ends {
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
