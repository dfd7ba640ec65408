package shuffle

import (
	"encoding/binary"
	"sort"
)

// A job of 5,000 files and 1,000 reducers has five million segments, too many to
// list in memory. So a run's index is stored as its records are, in small pages of entries:
//
//	partition (4 bytes) | offset (8) | size (4) | checksum (4) | key length (1) | key
//
// The key is the start of the block's first key.
const (
	pageSize      = 512
	entryHeader   = 21
	firstKeyLimit = 128
)

type run struct {
	source int
	pages  []page
}

// page is a stored page of a run's index, with the partitions of its first and last entries.
type page struct {
	block
	first, last int32
}

// segment is the blocks of one run that belong to one partition.
type segment []keyedBlock

type keyedBlock struct {
	block
	first string
}

func appendEntry(entries []byte, partition int, b block, key []byte) []byte {
	key = key[:min(len(key), firstKeyLimit)]
	entries = binary.LittleEndian.AppendUint32(entries, uint32(partition))
	entries = binary.LittleEndian.AppendUint64(entries, uint64(b.offset))
	entries = binary.LittleEndian.AppendUint32(entries, b.size)
	entries = binary.LittleEndian.AppendUint32(entries, b.sum)
	return append(append(entries, byte(len(key))), key...)
}

// segment reads from the run's index which blocks a partition has.
func (r *run) segment(s *store, partition int, buffer *[]byte) (blocks segment, err error) {
	from := sort.Search(len(r.pages), func(i int) bool { return int(r.pages[i].last) >= partition })
	for _, p := range r.pages[from:] {
		if int(p.first) > partition {
			break
		}
		entries, err := s.get(p.block, buffer)
		if err != nil {
			return nil, err
		}
		for len(entries) > 0 {
			end := entryHeader + int(entries[entryHeader-1])
			if int(binary.LittleEndian.Uint32(entries)) == partition {
				b := block{int64(binary.LittleEndian.Uint64(entries[4:])), binary.LittleEndian.Uint32(entries[12:]), binary.LittleEndian.Uint32(entries[16:])}
				blocks = append(blocks, keyedBlock{b, string(entries[entryHeader:end])})
			}
			entries = entries[end:]
		}
	}
	return blocks, nil
}
