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
	"context"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
)

// Config sizes a Shuffle.
type Config struct {
	Partitions int
	// Resident is the memory for runs. Past it they spill to the temporary folder.
	Resident int
	// MergeMemory is the memory of one merge, which sets how many segments it reads at once.
	MergeMemory int
}

// Shuffle holds runs. Any number may be written at once; reading starts when all are flushed.
type Shuffle struct {
	mergeMemory int
	store       *store

	mu             sync.Mutex
	runs           []run   // by source, then as they came
	records, sizes []int64 // by partition
}

// New returns an empty Shuffle.
func New(c Config) *Shuffle {
	return &Shuffle{
		mergeMemory: c.MergeMemory, store: &store{residentSize: c.Resident},
		records: make([]int64, c.Partitions), sizes: make([]int64, c.Partitions),
	}
}

func (s *Shuffle) add(r run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.runs = slices.Insert(s.runs, sort.Search(len(s.runs), func(i int) bool { return s.runs[i].source > r.source }), r)
}

func (s *Shuffle) count(partition int, records int64, size int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.records[partition] += records
	s.sizes[partition] += int64(size)
}

// Close frees the memory and disk space of all runs. No Merge may be used afterwards.
func (s *Shuffle) Close() { s.store.close() }

// Records returns how many records each partition holds.
func (s *Shuffle) Records() []int64 { return s.records }

// Spilled returns how many bytes went to disk.
func (s *Shuffle) Spilled() int64 { return s.store.spilled() }

// Sizes returns how many bytes each partition holds.
func (s *Shuffle) Sizes() []int64 { return s.sizes }

// Read calls use with a merge of partition p, and returns the merge's error or else that of use.
// The bytes read are added to progress, which may be nil. The merge fails once ctx has ended.
// Different partitions may be read at once.
func (s *Shuffle) Read(ctx context.Context, p int, progress *atomic.Int64, use func(*Merge) error) error {
	segments, err := s.segments(ctx, p)
	if err != nil {
		return err
	}
	return Slice{store: s.store, segments: segments}.Read(ctx, progress, use)
}

// segments returns those of a partition, merging ahead until one pass can read what is left.
func (s *Shuffle) segments(ctx context.Context, p int) (segments []segment, err error) {
	var buffer []byte
	for i := 0; i < len(s.runs) && s.records[p] > 0; i++ {
		blocks, err := s.runs[i].segment(s.store, p, &buffer)
		if err != nil {
			return nil, err
		}
		if len(blocks) > 0 {
			segments = append(segments, blocks)
		}
	}
	// Only neighbours are merged, which keeps equal keys in order, and no more of them than needed.
	for at, fanIn := 0, s.fanIn(segments); len(segments) > fanIn; at++ {
		n := min(fanIn, len(segments)-fanIn+1)
		if at+n > len(segments) {
			at = 0
		}
		merged, err := s.mergeAhead(ctx, segments[at:at+n])
		if err != nil {
			return nil, err
		}
		segments = slices.Replace(segments, at, at+n, merged)
	}
	return segments, nil
}

// fanIn returns how many segments a merge can hold a block of, even the largest. Two always go.
func (s *Shuffle) fanIn(segments []segment) int {
	needs := make([]int, len(segments))
	for i, blocks := range segments {
		for _, b := range blocks {
			needs[i] = max(needs[i], blockSize, int(b.size))
		}
	}
	slices.Sort(needs)
	n := 2
	for left := s.mergeMemory; n < min(len(needs), maxFanIn); n++ {
		if left -= needs[len(needs)-1-n]; left < 0 {
			break
		}
	}
	return n
}

func (s *Shuffle) mergeAhead(ctx context.Context, segments []segment) (segment, error) {
	w := RunWriter{shuffle: s, uncounted: true}
	err := Slice{store: s.store, segments: segments}.Read(ctx, nil, func(in *Merge) error {
		for in.Next() {
			record, keyLength := in.Record()
			if err := w.Add(0, record, keyLength); err != nil {
				return err
			}
		}
		return w.finish()
	})
	if err != nil {
		return nil, err
	}
	return w.run.segment(s.store, 0, new([]byte))
}

// Slice is the records of one partition from one key up to another.
type Slice struct {
	store    *store
	segments []segment
	from, to string // "" is no bound
}

// minSliceBlocks is enough work to be worth a task.
const minSliceBlocks = 16

// Divide cuts a partition between keys into slices that can be read at the same
// time, or returns nil if it is too small for that. Its runs must be sorted.
func (s *Shuffle) Divide(ctx context.Context, p int) ([]Slice, error) {
	if s.sizes[p] < 2*minSliceBlocks*blockSize {
		return nil, nil
	}
	segments, err := s.segments(ctx, p)
	var firsts []string
	for _, blocks := range segments {
		for _, b := range blocks {
			firsts = append(firsts, b.first)
		}
	}
	slices.Sort(firsts)
	// Every slice reads part of a block in vain from each segment, so it must span more.
	step := minSliceBlocks + 2*len(segments)
	parts := []Slice{{store: s.store, segments: segments}}
	for i := step; i+step/2 < len(firsts); i += step {
		if last := &parts[len(parts)-1]; firsts[i] > last.from {
			last.to = firsts[i]
			parts = append(parts, Slice{store: s.store, segments: segments, from: firsts[i]})
		}
	}
	return parts, err
}
