//go:build !purego

package lines

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT

// markVectors marks the whole 64-byte chunks of Text and returns their size.
func (x *Index) markVectors(separator byte) int {
	size := len(x.Text) &^ 63
	if !hasVectors || size == 0 {
		return 0
	}
	marks, ends := markAVX2(&x.Text[0], size, separator, &x.Marks[0], &x.Ends[:1][0])
	x.Marks, x.Ends = x.Marks[:marks], x.Ends[:ends]
	return size
}

//go:noescape
func markAVX2(text *byte, size int, separator byte, marks, ends *int32) (markCount, endCount int)
