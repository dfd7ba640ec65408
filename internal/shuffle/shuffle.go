// Package shuffle carries records from map tasks to reduce tasks, sorted, in bounded memory.
//
// Sorting everything at once would need all of it in memory. Instead each map
// task sorts a buffer at a time and writes it as a run, one segment per partition.
// Runs stay in memory while there is room and spill to a file after that. A reduce
// task merges the segments of its partition, in several passes if they are many.
//
// A record is some bytes, the first of which are its key. Keys order as unsigned
// bytes. Equal keys keep the order of their sources, then the order in which they
// were added, so the result never depends on memory or on timing.
package shuffle

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

// Config sizes a Shuffle.
type Config struct {
	Partitions int
	// Resident is the memory for runs. Past it they spill to the temporary folder.
	Resident int
	// MergeMemory is the memory of one merge, which sets how many segments it reads at once.
	MergeMemory int
}

// Shuffle holds runs. Any number may be written at once; reading starts when all are closed.
type Shuffle struct {
	fanIn int
	store *store

	mu       sync.Mutex
	segments [][]segment // by partition
	records  []int64
}

// segment is the part of one run that belongs to one partition.
type segment struct {
	source int
	blocks []block
}

// New returns an empty Shuffle.
func New(c Config) *Shuffle {
	return &Shuffle{
		fanIn:    min(max(c.MergeMemory/blockSize, 2), maxFanIn),
		store:    &store{residentSize: c.Resident},
		segments: make([][]segment, c.Partitions),
		records:  make([]int64, c.Partitions),
	}
}

// Close frees the memory and disk space of all runs. No Merge may be used afterwards.
func (s *Shuffle) Close() { s.store.close() }

// Records returns how many records each partition holds.
func (s *Shuffle) Records() []int64 { return s.records }

// Spilled returns how many bytes went to disk.
func (s *Shuffle) Spilled() int64 { return s.store.spilled() }

// Slice is the records of one partition from one key up to another.
type Slice struct {
	Partition int
	Size      int64 // roughly, in bytes

	store    *store
	segments []segment
	from, to string // "" is no bound
}

// Partition returns all of partition p, merging ahead until one pass can read
// what is left. Different partitions may be asked for at once.
func (s *Shuffle) Partition(ctx context.Context, p int) (Slice, error) {
	segments := s.segments[p]
	slices.SortStableFunc(segments, func(a, b segment) int { return cmp.Compare(a.source, b.source) })
	// Only neighbours are merged, which keeps equal keys in order, and no more of them than needed.
	for at := 0; len(segments) > s.fanIn; at++ {
		n := min(s.fanIn, len(segments)-s.fanIn+1)
		if at+n > len(segments) {
			at = 0
		}
		merged, err := s.mergeAhead(ctx, segments[at:at+n])
		if err != nil {
			return Slice{}, err
		}
		segments = slices.Replace(segments, at, at+n, merged)
	}
	s.segments[p] = segments
	whole := Slice{Partition: p, store: s.store, segments: segments}
	for _, segment := range segments {
		for _, b := range segment.blocks {
			whole.Size += int64(b.size)
		}
	}
	return whole, nil
}

// Read calls use with a merge of partition p, and returns its error or the merge's.
func (s *Shuffle) Read(ctx context.Context, p int, use func(*Merge) error) error {
	whole, err := s.Partition(ctx, p)
	if err != nil {
		return err
	}
	return whole.Read(ctx, nil, use)
}

func (s *Shuffle) mergeAhead(ctx context.Context, segments []segment) (segment, error) {
	merged := segment{source: segments[0].source}
	w := RunWriter{store: s.store, done: func(_ int, blocks []block, _ int64) { merged.blocks = blocks }}
	err := Slice{store: s.store, segments: segments}.Read(ctx, nil, func(in *Merge) error {
		for in.Next() {
			record, keyLength := in.Record()
			if err := w.Add(0, record, keyLength); err != nil {
				return err
			}
		}
		return w.Flush()
	})
	return merged, err
}

// Divide cuts a whole partition between keys into slices that can be read at
// the same time. Its runs must be sorted.
func (whole Slice) Divide() []Slice {
	var firsts []string
	for _, segment := range whole.segments {
		for _, b := range segment.blocks[1:] {
			firsts = append(firsts, b.first)
		}
	}
	slices.Sort(firsts)
	// Every slice reads part of a block in vain from each segment, so it must span many more.
	step := 16 + 8*len(whole.segments)
	parts := []Slice{whole}
	for i := step; i+step/2 < len(firsts); i += step {
		if last := &parts[len(parts)-1]; firsts[i] > last.from {
			last.to, whole.from = firsts[i], firsts[i]
			parts = append(parts, whole)
		}
	}
	for i := range parts {
		parts[i].Size /= int64(len(parts))
	}
	return parts
}
