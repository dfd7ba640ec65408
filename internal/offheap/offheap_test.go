package offheap

import (
	"runtime"
	"slices"
	"testing"

	"keyroute/internal/test/guard"
	"keyroute/internal/test/testbin"
)

func TestAllocGivesZeroes(t *testing.T) {
	for _, n := range []int{8, mappedFrom / 8, hugePage/8 + 1} {
		words, err := Alloc[uint64](n)
		if err != nil {
			t.Fatal(err)
		}
		if len(words) != n || slices.Max(words) != 0 {
			t.Errorf("%d words: got %d, up to %d", n, len(words), slices.Max(words))
		}
		Free(words[:1])
	}
}

func TestPrefetchStaysInsideItsBuffer(t *testing.T) {
	words := guard.Slice[uint64](t, 512)
	// The portable twin loads, and would fault past either end.
	Prefetch(words, []uint32{0, 504}, 8)
	Prefetch(words, []uint32{511}, 1)
	// The kernel loads only its offsets, and would fault past their end.
	for n := range 10 {
		Prefetch(words, guard.Slice[uint32](t, n), 8)
	}
}

func TestLargeBuffersAreOnTheHeapOnlyForTheRaceDetector(t *testing.T) {
	const size = 64 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	buffer, err := Alloc[byte](size)
	if err != nil {
		t.Fatal(err)
	}
	defer Free(buffer)
	runtime.ReadMemStats(&after)
	if onHeap := after.TotalAlloc-before.TotalAlloc >= size; onHeap != testbin.Raced() {
		t.Errorf("on the heap: %v; race detector: %v", onHeap, testbin.Raced())
	}
}
