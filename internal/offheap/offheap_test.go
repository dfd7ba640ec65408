package offheap

import (
	"slices"
	"testing"
)

func TestAllocGivesZeroesThatPrefetchLeavesAlone(t *testing.T) {
	for _, n := range []int{8, mappedFrom / 8, hugePage/8 + 1} {
		words, err := Alloc[uint64](n)
		if err != nil {
			t.Fatal(err)
		}
		Prefetch(words, []uint32{0, uint32(n - 8)}, 8)
		if len(words) != n || slices.Max(words) != 0 {
			t.Errorf("%d words: got %d, up to %d", n, len(words), slices.Max(words))
		}
		Free(words[:1])
	}
}
