// Package fastbytes copies and compares short byte slices a word at a time.
package fastbytes

import (
	"encoding/binary"
	"math/bits"
)

// Most keys and records are a few bytes long. For those, a call into the runtime
// and its branches on length cost more than the work, so these move whole words.

// Short is how much spare capacity makes Append quick.
const Short = 32

// Append is append, except that it may also overwrite Short of dst's spare capacity. src must not lie in that.
func Append(dst, src []byte) []byte {
	n := len(dst)
	if len(src) > Short || cap(src) < Short || cap(dst)-n < Short {
		return append(dst, src...)
	}
	// A copy of more than 16 bytes at once would be a call.
	from, to := (*[Short]byte)(src[:Short]), (*[Short]byte)(dst[n:n+Short])
	*(*[16]byte)(to[:16]) = [16]byte(from[:16])
	*(*[16]byte)(to[16:]) = [16]byte(from[16:])
	return dst[:n+len(src)]
}

// Equal is bytes.Equal, quick for slices that differ in their last eight bytes, as sorted neighbours do.
func Equal(a, b []byte) bool {
	if n := len(a) - 8; n >= 0 && len(a) == len(b) && binary.LittleEndian.Uint64(a[n:]) != binary.LittleEndian.Uint64(b[n:]) {
		return false
	}
	return string(a) == string(b)
}

// CommonPrefix returns how many bytes at the start of a and b are the same.
func CommonPrefix(a, b []byte) (n int) {
	for limit := min(len(a), len(b)); n+8 <= limit; n += 8 {
		if differing := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); differing != 0 {
			return n + bits.TrailingZeros64(differing)/8
		}
	}
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// Fits reports whether text is short, and has the spare capacity to be read as a Block.
func Fits(text []byte) bool { return len(text) <= Short && cap(text) >= Short }

// Block is a text that Fits, and the bytes that follow it.
type Block [Short]byte

// BlockOf returns the Block that starts with text.
func BlockOf(text []byte) *Block { return (*Block)(text[:Short]) }

// At returns one of the four words.
func (b *Block) At(word int) uint64 { return binary.LittleEndian.Uint64(b[8*word:]) }

// Mask returns the bits of a Block's words that belong to a text of some length.
func Mask(length int) *[4]uint64 { return &masks[length] }

var masks = func() (all [Short + 1][4]uint64) {
	for length := range all {
		for i := range length {
			all[length][i/8] |= 0xff << (i % 8 * 8)
		}
	}
	return all
}()
