package shuffle

import (
	"encoding/binary"

	"keyroute/internal/mem"
)

// A block is records end to end:
//
//	size (uvarint) | key length (uvarint) | key | rest of the record

const maxHeader = 2 * binary.MaxVarintLen32

func cutRecord(data []byte) (record []byte, keyLength int, rest []byte) {
	size, length, header := uint64(data[0]), uint64(data[1]), 2
	if size >= 0x80 {
		var n, m int
		size, n = binary.Uvarint(data)
		length, m = binary.Uvarint(data[n:])
		header = n + m
	}
	data = data[header:]
	return data[:size], int(length), data[size:]
}

// firstKeyLimit keeps the index of blocks small when keys are long.
const firstKeyLimit = 128

// RunWriter writes records that are already in order of partition and key.
type RunWriter struct {
	store *store
	// done takes each segment as it is finished.
	done func(partition int, blocks []block, records int64)

	partition int
	records   int64
	blocks    []block
	pending   []byte // the block being filled
}

// NewRun returns a writer whose records follow those of lower sources that have the same key.
func (s *Shuffle) NewRun(source int) *RunWriter {
	return &RunWriter{store: s.store, done: func(partition int, blocks []block, records int64) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.segments[partition] = append(s.segments[partition], segment{source, blocks})
		s.records[partition] += records
	}}
}

// Add copies a record to the run.
func (w *RunWriter) Add(partition int, record []byte, keyLength int) error {
	room, err := w.Extend(partition, len(record), keyLength)
	if err == nil {
		mem.Append(room[:0], record)
	}
	return err
}

// Extend adds a record of size bytes, and returns them for the caller to fill.
// They are followed by mem.ShortBytes that it may overwrite.
func (w *RunWriter) Extend(partition, size, keyLength int) (record []byte, err error) {
	if partition != w.partition || len(w.pending)+size+maxHeader+mem.ShortBytes > cap(w.pending) {
		if err := w.makeRoom(partition, size); err != nil {
			return nil, err
		}
	}
	header := w.pending
	if size < 0x80 {
		header = append(header, byte(size), byte(keyLength))
	} else {
		header = binary.AppendUvarint(binary.AppendUvarint(header, uint64(size)), uint64(keyLength))
	}
	w.pending = w.pending[:len(header)+size]
	w.records++
	return header[len(header):][:size+mem.ShortBytes], nil
}

func (w *RunWriter) makeRoom(partition, size int) (err error) {
	if partition != w.partition {
		err = w.Flush()
		w.partition = partition
	} else {
		err = w.endBlock()
	}
	if need := max(size+maxHeader+mem.ShortBytes, blockSize); need != cap(w.pending) {
		w.pending = make([]byte, 0, need)
	}
	return err
}

func (w *RunWriter) endBlock() error {
	if len(w.pending) == 0 {
		return nil
	}
	b, err := w.store.put(w.pending)
	if len(w.blocks) > 0 {
		record, keyLength, _ := cutRecord(w.pending)
		b.first = string(record[:min(keyLength, firstKeyLimit)])
	}
	w.blocks, w.pending = append(w.blocks, b), w.pending[:0]
	return err
}

// Flush ends the run. Later records start another.
func (w *RunWriter) Flush() error {
	if err := w.endBlock(); err != nil || len(w.blocks) == 0 {
		return err
	}
	w.done(w.partition, w.blocks, w.records)
	w.blocks, w.records = nil, 0
	return nil
}
