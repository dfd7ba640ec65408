package shuffle

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"sync"
	"sync/atomic"

	"keyroute/internal/disk/scratch"
	"keyroute/internal/offheap"
)

// block locates a stored part of a run.
type block struct {
	*extent
	offset                        int64
	size                          uint32
	checksum                      uint32 // only if it has spilled
	firstPartition, lastPartition int32
}

// extent is a slab of memory or a spill file, which blocks fill from its start.
type extent struct {
	memory []byte
	file   *os.File
	used   int64
}

func (e *extent) spilled() bool { return e.file != nil }

// ErrDamaged reports a spill that did not read back as it was written.
var ErrDamaged = errors.New("a temporary file was damaged while the job ran: check the disk, or set TMPDIR to another")

const (
	// Slabs double in size, so that a small job takes little address space.
	firstSlabSize = 1 << 20
	maxSlabSize   = 32 << 20

	// The kernel lets one writer at a time into a file, so writers are spread over several.
	spillFiles = 8
)

// store keeps blocks in memory while they fit, and then in spill files.
// A file loses its name as soon as it is open, so not even kill -9 leaves it behind.
type store struct {
	spilled atomic.Int64
	lanes   atomic.Uint32 // counts the writers

	mu           sync.Mutex
	residentLeft int
	slabs        []*extent
	files        [spillFiles]*extent
}

func checksum(sum uint32, data []byte) uint32 {
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), data)
}

// put stores head and then tail as one block.
func (s *store) put(lane int, head, tail []byte) (block, error) {
	b, err := s.reserve(lane, len(head)+len(tail))
	if err != nil {
		return b, err
	}
	tailOffset := b.offset + int64(len(head))
	if !b.spilled() {
		copy(b.memory[b.offset:], head)
		copy(b.memory[tailOffset:], tail)
		return b, nil
	}
	s.spilled.Add(int64(b.size))
	b.checksum = checksum(checksum(0, head), tail)
	if _, err = b.file.WriteAt(head, b.offset); err == nil {
		_, err = b.file.WriteAt(tail, tailOffset)
	}
	return b, scratch.Explain(err)
}

func (s *store) reserve(lane, size int) (block, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, err := s.slabFor(size)
	if e == nil && err == nil {
		e, err = s.spillFile(lane % spillFiles)
	}
	if err != nil {
		return block{}, err
	}
	b := block{extent: e, offset: e.used, size: uint32(size)}
	e.used += int64(size)
	return b, nil
}

// slabFor returns a slab with space for size bytes, or nil if the memory is used up.
func (s *store) slabFor(size int) (*extent, error) {
	size += offheap.Padding
	slabSize, alloc := firstSlabSize, offheap.Alloc[byte]
	if len(s.slabs) > 0 {
		last := s.slabs[len(s.slabs)-1]
		if int(last.used)+size <= len(last.memory) {
			return last, nil
		}
		slabSize, alloc = min(2*len(last.memory), maxSlabSize), offheap.AllocDense[byte]
	}
	if size > s.residentLeft {
		return nil, nil
	}
	memory, err := alloc(min(max(slabSize, size), s.residentLeft))
	if err != nil {
		return nil, err
	}
	slab := &extent{memory: memory}
	s.slabs = append(s.slabs, slab)
	s.residentLeft -= len(memory)
	return slab, nil
}

func (s *store) spillFile(i int) (*extent, error) {
	if s.files[i] != nil {
		return s.files[i], nil
	}
	file, err := scratch.File()
	if err != nil {
		return nil, err
	}
	s.files[i] = &extent{file: file}
	return s.files[i], nil
}

// load returns the block's bytes, with offheap.Padding of spare capacity.
// A spilled block is read into buffer, which must be that large.
func (b *block) load(buffer []byte) ([]byte, error) {
	if !b.spilled() {
		return b.memory[b.offset:][:b.size], nil
	}
	data := buffer[:b.size]
	if _, err := b.file.ReadAt(data, b.offset); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if checksum(0, data) != b.checksum {
		return nil, ErrDamaged
	}
	return data, nil
}

func (s *store) close() {
	for _, slab := range s.slabs {
		offheap.Free(slab.memory)
	}
	s.slabs = nil
	for _, e := range s.files {
		if e != nil {
			_ = e.file.Close() // its contents are no longer wanted
		}
	}
}
