package shuffle

import (
	"encoding/binary"
	"slices"

	"keyroute/internal/engine/radix"
	"keyroute/internal/offheap"
	"keyroute/internal/text/short"
)

// A buffer that fits the cache sorts a fifth faster, wider merge included. So the first
// runs are small, and they double now and then to keep their number down.
const (
	firstRunBytes = 4 << 20
	runsPerSize   = 8
	maxRunBytes   = 64 << 20
)

// Sorter takes records in any order and writes them as sorted runs.
type Sorter struct {
	// Run is where the records go. It may be changed after a Flush.
	Run *RunWriter

	memory, limit int // limit is for the current run
	runs          int
	arena         []byte // each record follows its size, in four bytes
	used          int
	room          []radix.Entry // the entries, then as many again as scratch
	count         int
}

// NewSorter returns a Sorter that stays within memory bytes, unless one record is larger.
func NewSorter(memory int) *Sorter {
	return &Sorter{memory: min(memory, maxRunBytes), limit: min(memory, firstRunBytes)}
}

// Close frees the Sorter's memory, without flushing.
func (s *Sorter) Close() {
	offheap.Free(s.arena)
	offheap.Free(s.room)
	s.arena, s.room = nil, nil
}

// Add copies a record, whose first keyLength bytes are its key.
func (s *Sorter) Add(partition int, record []byte, keyLength int) error {
	if s.arena == nil || s.used+4+len(record)+(s.count+1)*radix.EntryCost > s.limit {
		if err := s.makeRoom(); err != nil {
			return err
		}
		if 4+len(record)+radix.EntryCost > s.limit {
			if err := s.Run.Add(partition, record, keyLength); err != nil {
				return err
			}
			return s.Run.Flush()
		}
	}
	binary.LittleEndian.PutUint32(s.arena[s.used:], uint32(len(record)))
	s.room[s.count] = radix.Entry{Word: uint64(partition), At: uint32(s.used + 4), Len: uint32(keyLength)}
	s.used = len(short.Append(s.arena[:s.used+4], record))
	s.count++
	return nil
}

func (s *Sorter) makeRoom() (err error) {
	if s.arena != nil {
		if s.runs++; s.runs%runsPerSize == 0 {
			s.limit = min(2*s.limit, s.memory)
		}
		return s.Flush()
	}
	// Either may take nearly all of the memory; what is not touched costs nothing.
	if s.room, err = offheap.Alloc[radix.Entry](2 * (s.memory / radix.EntryCost)); err == nil {
		s.arena, err = offheap.Alloc[byte](s.memory + offheap.Padding)
	}
	return err
}

// Flush sorts what the Sorter holds and writes it as a run.
func (s *Sorter) Flush() error {
	entries, scratch, arena := s.room[:s.count], s.room[s.count:], s.arena
	span, places := min(max(s.used/max(s.count, 1), 4+short.Bytes), 64), [128]uint32{}
	s.used, s.count = 0, 0
	radix.Sort(entries, scratch)
	for partition, group := range radix.Groups(entries) {
		radix.SortKeys(group, scratch, arena)
		for stretch := range slices.Chunk(group, len(places)) {
			// Sorted entries point all over the arena.
			for i, e := range stretch {
				places[i] = e.At - 4
			}
			offheap.Prefetch(arena, places[:len(stretch)], span)
			for _, e := range stretch {
				record := arena[e.At:][:binary.LittleEndian.Uint32(arena[e.At-4:])]
				if err := s.Run.Add(int(partition), record, int(e.Len)); err != nil {
					return err
				}
			}
		}
	}
	return s.Run.Flush()
}
