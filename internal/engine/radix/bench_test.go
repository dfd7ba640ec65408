package radix

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// Each round sorts other keys, since a processor would learn the branches of one set.
const benchEntries = 1 << 20

func BenchmarkSortNarrowRanges(b *testing.B) {
	const size = 8 << 10
	random := rand.New(rand.NewPCG(1, 0))
	all := make([]Entry, benchEntries)
	for i := range all {
		phone := 13_000_000_000 + uint64(i/size)*4_000_000 + random.Uint64N(4_000_000)
		all[i].Word = phone*100_000<<4 | 11
	}
	entries, scratch := make([]Entry, size), make([]Entry, size)
	for round := 0; b.Loop(); round++ {
		copy(entries, all[round*size%len(all):])
		Sort(entries, scratch)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*size), "ns/entry")
}

func BenchmarkSortPhonesAsText(b *testing.B) {
	const size = 16 << 10
	random := rand.New(rand.NewPCG(1, 0))
	var arena []byte
	all := make([]Entry, benchEntries)
	for i := range all {
		all[i] = Entry{At: uint32(len(arena)), Len: 11}
		arena = fmt.Appendf(arena, "%d\t12345\t123456\n", 13_000_000_000+random.Uint64N(7_000_000_000))
	}
	arena = append(arena, make([]byte, 64)...)
	entries, scratch := make([]Entry, size), make([]Entry, size)
	for round := 0; b.Loop(); round++ {
		copy(entries, all[round*size%len(all):])
		SortKeys(entries, scratch, arena)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*size), "ns/entry")
}
