package tally

import "encoding/binary"

// MaxDigits is the length of the longest key that fits in Digits.
const MaxDigits = 15

// Digits is a key of 1 to 15 decimal digits in one word, which is never zero.
//
// Byte i, from the top, holds digit i in its high half and digit i+8 in its low
// half; the length takes the place of digit 15. That is two words of text laid
// over each other, which is cheaper per row than any layout that sorts.
type Digits uint64

const (
	zeros   = 0x3030303030303030
	nibbles = 0x0f0f0f0f0f0f0f0f
)

// PackDigits packs the first n bytes of text, and reports whether they are all digits.
func PackDigits(text *[16]byte, n int) (Digits, bool) {
	keep := &leadingBytes[n&MaxDigits]
	high := (binary.BigEndian.Uint64(text[:8]) ^ zeros) & keep[0]
	low := (binary.BigEndian.Uint64(text[8:]) ^ zeros) & keep[1]
	const six = 0x0606060606060606 // carries a nibble past 9
	return Digits(high<<4 | low | uint64(n)), (high|low|(high+six)|(low+six))&^nibbles == 0
}

// leadingBytes[n] masks the first n bytes of two big-endian words.
var leadingBytes = func() (masks [MaxDigits + 1][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{^(^uint64(0) >> (8 * n)), ^(^uint64(0) >> (8 * max(n-8, 0)))}
	}
	return masks
}()

// Text writes the digits to buffer and returns them.
func (d Digits) Text(buffer *[16]byte) []byte {
	binary.BigEndian.PutUint64(buffer[:8], uint64(d)>>4&nibbles|zeros)
	binary.BigEndian.PutUint64(buffer[8:], uint64(d)&nibbles|zeros)
	return buffer[:d&MaxDigits]
}

// sortWord returns the digits from left to right and then the length, which orders as the text does.
func (d Digits) sortWord() uint64 {
	return squeeze(uint64(d)>>4&nibbles)<<32 | squeeze(uint64(d)&nibbles)
}

// squeeze joins the low halves of a word's bytes.
func squeeze(w uint64) uint64 {
	w = (w | w>>4) & 0x00ff00ff00ff00ff
	w = (w | w>>8) & 0x0000ffff0000ffff
	return (w | w>>16) & 0xffffffff
}
