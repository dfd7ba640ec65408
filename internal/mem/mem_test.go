package mem

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestShortHelpersMatchTheLibrary(t *testing.T) {
	text := rapid.SliceOfN(rapid.SampledFrom([]byte("aaaaaaaab")), 0, 50)
	spare := rapid.IntRange(0, 2*ShortBytes)
	rapid.Check(t, func(t *rapid.T) {
		a, b := text.Draw(t, "a"), text.Draw(t, "b")
		common := 0
		for common < min(len(a), len(b)) && a[common] == b[common] {
			common++
		}
		n := min(len(a), len(b))
		if CommonPrefix(a, b) != common || Equal(a, b) != bytes.Equal(a, b) || Equal(a[:n], b[:n]) != (common == n) {
			t.Fatal("CommonPrefix or Equal differs")
		}
		// Nothing beyond dst's capacity may change.
		room := len(a) + spare.Draw(t, "dst")
		backing := slices.Concat(a, bytes.Repeat([]byte("."), 4*ShortBytes))
		got := Append(backing[:len(a):room], slices.Grow(b, spare.Draw(t, "src")))
		if !bytes.Equal(got, slices.Concat(a, b)) || len(bytes.Trim(backing[room:], ".")) > 0 {
			t.Fatalf("got %q, in %q", got, backing)
		}
	})
}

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
