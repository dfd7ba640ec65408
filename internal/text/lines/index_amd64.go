//go:build !purego

package lines

import "golang.org/x/sys/cpu"

type kernel func(text *byte, size int, separator byte, marks, ends *int32, ignored *byteMask, watched *ByteSet) (markCount, endCount int, hasWatched bool)

// kernels are those that this processor can run, the fastest last.
var kernels = func() (usable []kernel) {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT {
		usable = append(usable, markAVX2)
		if cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI2 {
			usable = append(usable, markAVX512)
		}
	}
	return usable
}()

// markVectors marks the whole 64-byte chunks of Text and returns their size.
func (x *Index) markVectors(separator byte, ignored *byteMask, watched *ByteSet) int {
	size := len(x.Text) &^ 63
	if len(kernels) == 0 || size == 0 {
		return 0
	}
	marks, ends, hasWatched := kernels[len(kernels)-1](&x.Text[0], size, separator, &x.Marks[0], &x.Ends[:1][0], ignored, watched)
	x.Marks, x.Ends, x.HasWatched = x.Marks[:marks], x.Ends[:ends], hasWatched
	return size
}

// findVectors is find for the whole 64-byte chunks of text. It returns their size.
func (m *byteMask) findVectors(text []byte, wanted byte) int {
	size := len(text) &^ 63
	if len(kernels) == 0 || size == 0 {
		return 0
	}
	findAVX2(&text[0], size, wanted, m)
	return size
}

//go:noescape
func findAVX2(text *byte, size int, wanted byte, found *byteMask)

//go:noescape
func markAVX2(text *byte, size int, separator byte, marks, ends *int32, ignored *byteMask, watched *ByteSet) (markCount, endCount int, hasWatched bool)

//go:noescape
func markAVX512(text *byte, size int, separator byte, marks, ends *int32, ignored *byteMask, watched *ByteSet) (markCount, endCount int, hasWatched bool)

// bitOffsets lists the set bits of each byte, for markAVX2.
var bitOffsets [256][8]byte

func init() {
	for mask := range bitOffsets {
		count := 0
		for bit := range byte(8) {
			if mask>>bit&1 == 1 {
				bitOffsets[mask][count] = bit
				count++
			}
		}
	}
}
