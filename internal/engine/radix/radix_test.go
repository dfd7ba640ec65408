package radix

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"keyroute/internal/offheap"
)

func TestSortsAreStableAndMatchTheLibrary(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		alphabet := []string{"\x00\x01", "0123456789", "ab\xff\x00/", "a"}[seed%4]
		shared, mask := bytes.Repeat([]byte("p"), random.IntN(20)), random.Uint64()&random.Uint64()>>random.IntN(64)
		var arena []byte
		entries := make([]Entry, random.IntN(1<<random.IntN(14)))
		for i := range entries {
			at := len(arena)
			arena = append(arena, shared...)
			for range random.IntN(20) {
				arena = append(arena, alphabet[random.IntN(len(alphabet))])
			}
			entries[i] = Entry{random.Uint64() & mask, uint32(at), uint32(len(arena) - at)}
		}
		arena = append(arena, make([]byte, offheap.Padding)...)
		want, scratch := slices.Clone(entries), make([]Entry, len(entries))

		slices.SortStableFunc(want, func(a, b Entry) int { return cmp.Compare(a.Word, b.Word) })
		if Sort(entries, scratch); !slices.Equal(entries, want) {
			t.Fatalf("seed %d: Sort differs", seed)
		}
		slices.SortStableFunc(want, func(a, b Entry) int { return bytes.Compare(arena[a.At:][:a.Len], arena[b.At:][:b.Len]) })
		if SortKeys(entries, scratch, arena); !slices.EqualFunc(entries, want, func(a, b Entry) bool { return a.At == b.At && a.Len == b.Len }) {
			t.Fatalf("seed %d: SortKeys differs", seed)
		}
	}
}

func TestRangesFollowEachOther(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		entries := make([]Entry, random.IntN(1<<random.IntN(14)))
		for i := range entries {
			entries[i] = Entry{Word: random.Uint64() >> (seed%64 + random.Uint64N(8)), At: uint32(i)}
		}
		want, limit := slices.Clone(entries), 1+random.IntN(64)
		byWord := func(a, b Entry) int { return cmp.Compare(a.Word, b.Word) }
		slices.SortStableFunc(want, byWord)
		var got []Entry
		for inRange := range Ranges(entries, make([]Entry, len(entries)), limit) {
			if len(inRange) == 0 || len(inRange) > limit {
				t.Fatalf("seed %d: a range of %d, with a limit of %d", seed, len(inRange), limit)
			}
			got = append(got, slices.SortedStableFunc(slices.Values(inRange), byWord)...)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: the ranges, each sorted, are not in order", seed)
		}
	}
}
