//go:build !purego

package lines

import (
	"bytes"
	"testing"

	"keyroute/internal/test/guard"
)

func TestSlowerKernelsToo(t *testing.T) {
	all := kernels
	defer func() { kernels = all }()
	for n := range all {
		kernels = all[:n]
		TestVectorAndPortableIndexAgreeWithALoop(t)
		TestCellsAgreeWithALoop(t)
	}
}

func TestKernelsStayInsideTheirBuffers(t *testing.T) {
	for _, mark := range kernels {
		for _, size := range []int{64, 128, 4096} {
			for _, fill := range []byte("a\t\n") {
				text := guard.Slice[byte](t, size)
				copy(text, bytes.Repeat([]byte{fill}, size))
				marks, ends := guard.Slice[int32](t, 1+size+storeAhead), guard.Slice[int32](t, size+storeAhead)
				markCount, endCount, _ := mark(&text[0], size, '\t', &marks[0], &ends[0], &noBytes, &noneWatched)
				wantEnds := bytes.Count(text, []byte("\n"))
				if wantMarks := 1 + wantEnds + bytes.Count(text, []byte("\t")); markCount != wantMarks || endCount != wantEnds {
					t.Errorf("%d of %q: %d marks and %d ends, want %d and %d", size, fill, markCount, endCount, wantMarks, wantEnds)
				}
			}
		}
	}
}
