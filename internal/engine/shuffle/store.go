package shuffle

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"sync"

	"keyroute/internal/offheap"
)

// blockSize is the unit of storage: a merge holds one block of each spilled segment.
const blockSize = 64 << 10

// block locates some stored bytes, and holds their checksum if they have spilled.
type block struct {
	offset    int64
	size, sum uint32
}

// ErrDamaged reports a spill that did not read back as it was written.
var ErrDamaged = errors.New("a temporary file was damaged while the job ran: check the disk, or set TMPDIR to another")

// store keeps blocks: in memory up to offset residentSize, and in one file beyond it.
// The file loses its name as soon as it is open, so not even kill -9 leaves it behind.
type store struct {
	residentSize int

	mu                     sync.Mutex
	resident               []byte
	file                   *os.File
	residentUsed, fileUsed int64
}

func checksum(data []byte) uint32 {
	return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
}

func (s *store) put(data []byte) (b block, err error) {
	b.size = uint32(len(data))
	if b.offset, err = s.reserve(int64(len(data))); err != nil {
		return b, err
	}
	if b.offset < int64(s.residentSize) {
		copy(s.resident[b.offset:], data)
		return b, nil
	}
	b.sum = checksum(data)
	_, err = s.file.WriteAt(data, b.offset-int64(s.residentSize))
	return b, spillError(err)
}

func (s *store) reserve(size int64) (offset int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.residentUsed+size <= int64(s.residentSize) {
		if s.resident == nil {
			s.resident, err = offheap.Alloc[byte](s.residentSize)
		}
		s.residentUsed += size
		return s.residentUsed - size, err
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "keyroute-spill-"); err == nil {
			err = os.Remove(s.file.Name())
		}
	}
	s.fileUsed += size
	return int64(s.residentSize) + s.fileUsed - size, spillError(err)
}

func spillError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot spill to the temporary folder; free some space or set TMPDIR: %w", err)
}

// get returns a block's bytes. A spilled block is read into *buffer, which grows to fit.
func (s *store) get(b block, buffer *[]byte) ([]byte, error) {
	if b.offset < int64(s.residentSize) {
		return s.resident[b.offset:][:b.size], nil
	}
	*buffer = slices.Grow((*buffer)[:0], int(b.size))
	data := (*buffer)[:b.size]
	if _, err := s.file.ReadAt(data, b.offset-int64(s.residentSize)); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if checksum(data) != b.sum {
		return nil, ErrDamaged
	}
	return data, nil
}

func (s *store) spilled() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.fileUsed
}

func (s *store) close() {
	offheap.Free(s.resident)
	s.resident = nil
	if s.file != nil {
		_ = s.file.Close() // its contents are no longer wanted
	}
}
