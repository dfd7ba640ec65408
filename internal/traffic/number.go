package traffic

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
)

// Decimal text is read and written eight digits at a time, one to a byte of a word.

const zeros = 0x3030303030303030

// eightDigits reads the first n bytes of text, for n from 1 to 8. bad is zero if all are digits.
func eightDigits(text []byte, n int32) (value, bad uint64) {
	w := (binary.LittleEndian.Uint64(text) ^ zeros) << ((64 - 8*n) & 63)
	bad = (w | (w + 0x7676767676767676)) & 0x8080808080808080
	w = w * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	w = w * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return w * (10000<<32 + 1) >> 32, bad
}

// plainValue reads the first n bytes of text if they are 1 to 16 digits.
// text must be at least eight bytes longer.
func plainValue(text []byte, n int32) (value uint64, ok bool) {
	if uint32(n-1) < 8 {
		value, bad := eightDigits(text, n)
		return value, bad == 0
	}
	if uint32(n-1) >= 16 {
		return 0, false
	}
	high, highBad := eightDigits(text, n-8)
	low, lowBad := eightDigits(text[n-8:], 8)
	return high*1e8 + low, highBad|lowBad == 0
}

// appendValue appends a tab and a number.
func appendValue(dst []byte, value uint64) []byte {
	if value >= 1e8 {
		return strconv.AppendUint(append(dst, '\t'), value, 10)
	}
	// Halve the number into lanes: two of four digits, four of two, eight of one.
	high := value / 10000
	w := high | (value-high*10000)<<32
	high = w * 10486 >> 20 & 0x0000007f0000007f
	w = high | (w-high*100)<<16
	high = w * 103 >> 10 & 0x000f000f000f000f
	w = high | (w-high*10)<<8
	unused := bits.TrailingZeros64(w|1<<56) / 8
	at := len(dst)
	dst = slices.Grow(dst, 9)[:at+9]
	dst[at] = '\t'
	binary.LittleEndian.PutUint64(dst[at+1:], (w|zeros)>>(8*unused&63))
	return dst[:at+9-unused]
}
