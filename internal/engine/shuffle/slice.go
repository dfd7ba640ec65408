package shuffle

import (
	"slices"
	"sort"
)

// Slice is the records of one partition from one key up to, but not including, another.
type Slice struct {
	Partition int
	From, To  string // "" is no bound
}

// IsRange reports whether the slice is less than its whole partition.
func (s Slice) IsRange() bool { return s.From != "" || s.To != "" }

const (
	// minSliceBytes is enough work to be worth a task.
	minSliceBytes = 32 << 10
	// wantedSliceBytes gives output that a worker can buffer while it waits for its turn to write.
	wantedSliceBytes = 1 << 20
)

// Divide cuts a partition between keys into slices that can be read at the same time.
// They have about mostBytes each, or less. The Shuffle must be Divisible and compacted.
func (s *Shuffle) Divide(p int, mostBytes int64) []Slice {
	// A slice starts inside a block of every run, so it should be large beside those blocks.
	size := max(wantedSliceBytes, int64(len(s.runs)*s.blockSize/2))
	size = max(min(size, mostBytes), minSliceBytes)
	count := int(s.sizes[p] / size)
	divided := []Slice{{Partition: p}}
	if count < 2 {
		return divided
	}
	keys := s.blockKeys(p)
	for i := 1; i < count && len(keys) > 0; i++ {
		last, bound := &divided[len(divided)-1], keys[i*len(keys)/count]
		if bound > last.From {
			last.To = bound
			divided = append(divided, Slice{Partition: p, From: bound})
		}
	}
	return divided
}

// blockKeys returns the first key of each block that starts in the partition: an even sample, sorted.
func (s *Shuffle) blockKeys(p int) (keys []string) {
	for _, r := range s.runs {
		start := sort.Search(len(r.blocks), func(i int) bool { return int(r.blocks[i].firstPartition) >= p })
		for i := start; i < len(r.blocks) && int(r.blocks[i].firstPartition) == p; i++ {
			// A run's first key is the least of the run, not a sample.
			if i > 0 {
				keys = append(keys, r.firstKeys[i])
			}
		}
	}
	slices.Sort(keys)
	return keys
}
