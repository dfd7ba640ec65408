package shuffle

import (
	"cmp"
	"encoding/binary"

	"keyroute/internal/text/short"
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

// RunWriter writes records that are already in order of partition and key.
type RunWriter struct {
	shuffle *Shuffle
	run     run

	partition int
	records   int64  // in pending
	pending   []byte // the block being filled
	page      page   // the index page being filled
	entries   []byte
	uncounted bool // its records are the shuffle's own, merged ahead
}

// NewRun returns a writer whose records follow those of lower sources that have the same key.
func (s *Shuffle) NewRun(source int) *RunWriter {
	return &RunWriter{shuffle: s, run: run{source: source}}
}

// Add copies a record to the run.
func (w *RunWriter) Add(partition int, record []byte, keyLength int) error {
	room, err := w.Extend(partition, len(record), keyLength)
	if err == nil {
		short.Append(room[:0], record)
	}
	return err
}

// Extend adds a record of size bytes, and returns them for the caller to fill.
// They are followed by short.Bytes that it may overwrite.
func (w *RunWriter) Extend(partition, size, keyLength int) (record []byte, err error) {
	if partition != w.partition || len(w.pending)+size+maxHeader+short.Bytes > cap(w.pending) {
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
	return header[len(header):][:size+short.Bytes], nil
}

func (w *RunWriter) makeRoom(partition, size int) error {
	err := w.endBlock()
	w.partition = partition
	if need := max(size+maxHeader+short.Bytes, blockSize); need != cap(w.pending) {
		w.pending = make([]byte, 0, need)
	}
	return err
}

func (w *RunWriter) endBlock() error {
	if len(w.pending) == 0 {
		return nil
	}
	b, err := w.shuffle.store.put(w.pending)
	if !w.uncounted {
		w.shuffle.count(w.partition, w.records, len(w.pending))
	}
	if w.page.last = int32(w.partition); len(w.entries) == 0 {
		w.page.first = w.page.last
	}
	record, keyLength, _ := cutRecord(w.pending)
	w.entries = appendEntry(w.entries, w.partition, b, record[:keyLength])
	if w.pending, w.records = w.pending[:0], 0; err != nil || len(w.entries) < pageSize {
		return err
	}
	return w.endPage()
}

func (w *RunWriter) endPage() (err error) {
	if len(w.entries) > 0 {
		w.page.block, err = w.shuffle.store.put(w.entries)
		w.run.pages, w.entries = append(w.run.pages, w.page), w.entries[:0]
	}
	return err
}

func (w *RunWriter) finish() error { return cmp.Or(w.endBlock(), w.endPage()) }

// Flush ends the run. Later records start another.
func (w *RunWriter) Flush() error {
	if err := w.finish(); err != nil || len(w.run.pages) == 0 {
		return err
	}
	w.shuffle.add(w.run)
	w.run.pages = nil
	return nil
}
