// Package decimal reads and writes digits eight at a time, one to a byte of a word.
// Its readers load whole words, so their text must extend 16 bytes past the number.
package decimal

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
)

const zeros = 0x3030303030303030

// join returns the number whose digits are the bytes of w, the first in the lowest.
func join(w uint64) uint64 {
	w = w * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	w = w * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return w * (10000<<32 + 1) >> 32
}

// nonDigits is not zero if a byte of w is more than 9.
func nonDigits(w uint64) uint64 { return (w | (w + 0x7676767676767676)) & 0x8080808080808080 }

// short reads the first n bytes of text, for n from 1 to 8. bad is zero if they are all digits.
func short(text *[8]byte, n int) (value, bad uint64) {
	w := (binary.LittleEndian.Uint64(text[:]) ^ zeros) << (-8 * n & 63)
	return join(w), nonDigits(w)
}

// Parse reads the first n bytes of text if they are 1 to 16 digits.
func Parse(text []byte, n int) (value uint64, ok bool) {
	if uint(n-1) < 8 {
		value, bad := short((*[8]byte)(text), n)
		return value, bad == 0
	}
	if uint(n-1) >= 16 {
		return 0, false
	}
	high, highBad := short((*[8]byte)(text), n-8)
	low, lowBad := short((*[8]byte)(text[n-8:]), 8)
	return high*1e8 + low, highBad|lowBad == 0
}

// fourDigits[n] holds a digit of n in each byte, the first in the lowest.
var fourDigits [10000]uint32

// Every command pays for this when it starts, so the table is filled in place, and without dividing each entry.
func init() {
	for n := range uint32(100) {
		fourDigits[n] = n/10<<16 | n%10<<24
	}
	for high := 1; high < 100; high++ {
		for low := range 100 {
			fourDigits[100*high+low] = fourDigits[high]>>16 | fourDigits[low]
		}
	}
}

// spread undoes join.
func spread(value uint32) uint64 {
	return uint64(fourDigits[value/10000]) | uint64(fourDigits[value%10000])<<32
}

// AppendCells appends each value after a tab.
func AppendCells(dst []byte, values []uint64) []byte {
	const cellBytes = 1 + 20 + 8 // a tab, the longest number, and a word to spare
	at := len(dst)
	dst = slices.Grow(dst, cellBytes*len(values))
	dst = dst[:cap(dst)]
	for _, value := range values {
		cell := (*[cellBytes]byte)(dst[at:])
		cell[0] = '\t'
		if value >= 1e8 {
			at += len(strconv.AppendUint(cell[:1], value, 10))
			continue
		}
		w := spread(uint32(value))
		unused := bits.TrailingZeros64(w|1<<56) & 56
		binary.LittleEndian.PutUint64(cell[1:], (w|zeros)>>unused)
		at += 9 - unused/8
	}
	return dst[:at]
}
