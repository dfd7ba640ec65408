package radix

import "math/bits"

// maxDigitBits keeps the counts of two digits in the L1 cache.
const maxDigitBits = 12

// digit gathers up to three groups of a word's bits into one number.
type digit struct {
	shift [3]uint8
	mask  [3]uint64
	width int
}

func (d *digit) of(word uint64) uint64 {
	return word>>(d.shift[0]&63)&d.mask[0] | word>>(d.shift[1]&63)&d.mask[1] | word>>(d.shift[2]&63)&d.mask[2]
}

// chooseDigit takes at most limit of the highest differing bits, and returns the others.
func chooseDigit(differing uint64, limit int) (d digit, rest uint64) {
	var lows, sizes [3]int
	for i := 0; i < 3 && differing != 0 && d.width < limit; i++ {
		top := bits.Len64(differing)
		// A group ends at a byte's border, since the next byte may start with shared bits.
		sizes[i] = min((top-1)%8+1, limit-d.width)
		lows[i] = top - sizes[i]
		d.width += sizes[i]
		differing &= 1<<lows[i] - 1
	}
	below := d.width
	for i, size := range sizes {
		below -= size
		d.shift[i] = uint8(lows[i] - below)
		d.mask[i] = (1<<size - 1) << below
	}
	return d, differing
}

// scatter copies entries in the order of their digit. counts holds the size of each bucket, and then its end.
func (d *digit) scatter(to, from []Entry, counts []uint32) {
	var total uint32
	for i, count := range counts {
		counts[i] = total
		total += count
	}
	for _, e := range from {
		next := &counts[d.of(e.Word)]
		to[*next] = e
		*next++
	}
}

// distribute orders entries by their digit, and returns the end of each bucket. counts must be zero.
func (d *digit) distribute(entries, scratch []Entry, counts []uint32) (ends []uint32) {
	counts = counts[:1<<d.width]
	for i := range entries {
		counts[d.of(entries[i].Word)]++
	}
	d.scatter(scratch, entries, counts)
	copy(entries, scratch)
	return counts
}
