package shuffle

import "encoding/binary"

// A block is records end to end:
//
//	size (uvarint) | key length (uvarint) | key | rest of the record

func appendHeader(dst []byte, size, keyLength int) []byte {
	if size < 0x80 {
		return append(dst, byte(size), byte(keyLength))
	}
	return binary.AppendUvarint(binary.AppendUvarint(dst, uint64(size)), uint64(keyLength))
}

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

// segmentWriter packs records into blocks.
type segmentWriter struct {
	store   *store
	pending []byte
	blocks  []block
}

func (w *segmentWriter) add(record []byte, keyLength int) error {
	if len(w.pending)+len(record)+8 > blockSize {
		if err := w.flush(); err != nil {
			return err
		}
	}
	w.pending = appendHeader(w.pending, len(record), keyLength)
	w.pending = append(w.pending, record...)
	return nil
}

func (w *segmentWriter) flush() error {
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

// finish returns the segment's blocks, and readies w for another.
func (w *segmentWriter) finish() ([]block, error) {
	err := w.flush()
	blocks := w.blocks
	w.blocks = nil
	return blocks, err
}

// RunWriter writes records that are already in order of partition and key.
type RunWriter struct {
	shuffle           *Shuffle
	source, partition int
	records           int64
	segment           segmentWriter
}

// NewRun returns a writer whose records follow those of lower sources that have the same key.
func (s *Shuffle) NewRun(source int) *RunWriter {
	return &RunWriter{shuffle: s, source: source, segment: segmentWriter{store: s.store}}
}

// Add copies a record to the run.
func (w *RunWriter) Add(partition int, record []byte, keyLength int) error {
	if partition != w.partition {
		if err := w.Flush(); err != nil {
			return err
		}
		w.partition = partition
	}
	w.records++
	return w.segment.add(record, keyLength)
}

// Flush ends the run. Later records start another.
func (w *RunWriter) Flush() error {
	blocks, err := w.segment.finish()
	if err != nil || len(blocks) == 0 {
		return err
	}
	s := w.shuffle
	s.mu.Lock()
	defer s.mu.Unlock()
	s.segments[w.partition] = append(s.segments[w.partition], segment{w.source, blocks})
	s.records[w.partition] += w.records
	w.records = 0
	return nil
}
