package tally

import (
	"encoding/binary"
	"math/bits"

	"keyroute/internal/engine/shuffle"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/short"
)

// In the shuffle, a row is its key and then its sums. A key of digits is its decimal.Key,
// in eight big-endian bytes. Memory is slow to touch for the first time, so the sums
// take only as many little-endian bytes each as the largest in their batch needs.
const digitKeyBytes = 8

// RunSink returns a Sink that writes each flush of a table to the shuffle, as one sorted run.
func RunSink(runs *shuffle.Shuffle) Sink { return runSink{runs.NewRun(0)} }

type runSink struct{ *shuffle.RunWriter }

func (s runSink) Add(partition int, rows *Batch) error {
	sumBytes := bytesPerSum(rows)
	for row := range rows.Len() {
		keyLength := digitKeyBytes
		if rows.Texts != nil {
			keyLength = len(rows.Texts[row])
		}
		record, err := s.Extend(partition, keyLength+sumBytes*len(rows.Values), keyLength)
		if err != nil {
			return err
		}
		if rows.Texts != nil {
			copy(record, rows.Texts[row])
		} else {
			binary.BigEndian.PutUint64(record, uint64(rows.Digits[row]))
		}
		for i, column := range rows.Values {
			binary.LittleEndian.PutUint64(record[keyLength+i*sumBytes:], column[row])
		}
	}
	return nil
}

func bytesPerSum(rows *Batch) int {
	usedBits := uint64(1)
	for _, column := range rows.Values {
		for _, sum := range column {
			usedBits |= sum
		}
	}
	return (bits.Len64(usedBits) + 7) / 8
}

// A batch that Read returns ends after so many rows, or so many bytes of text keys.
const (
	readRows     = 256
	readKeyBytes = 32 << 10
)

// Read merges the runs that RunSink wrote. It calls use with batches in which each key
// stands once, in order, with its final sums. A batch lasts only for the call.
func Read(in *shuffle.Merge, width int, textKeys bool, use func(*Batch) error) error {
	r := reader{textKeys: textKeys}
	r.batch.Resize(readRows, width, textKeys)
	var group shuffle.Grouper
	for in.Next() {
		record, keyLength := in.Record()
		key := record[:keyLength]
		if !group.Same(key) {
			if r.rows == readRows || len(r.keys) >= readKeyBytes {
				if err := r.flush(use); err != nil {
					return err
				}
			}
			group.Start(key)
			r.startRow(key)
		}
		if !r.addSums(record[keyLength:]) {
			return OverflowError(r.batch.Key(r.rows-1, new([16]byte)))
		}
	}
	if err := in.Err(); err != nil || r.rows == 0 {
		return err
	}
	return r.flush(use)
}

// reader fills a batch from records.
type reader struct {
	textKeys bool
	batch    Batch
	rows     int
	keys     []byte // holds batch.Texts
	sumBytes int    // of the last record, which spares a division for most
}

func (r *reader) startRow(key []byte) {
	if r.textKeys {
		r.keys = short.Append(r.keys, key)
		r.batch.Texts[r.rows] = r.keys[len(r.keys)-len(key):]
	} else {
		r.batch.Digits[r.rows] = decimal.Key(binary.BigEndian.Uint64(key))
	}
	r.rows++
}

// addSums adds a record's sums to the last row, and reports whether they fit.
func (r *reader) addSums(stored []byte) bool {
	columns := r.batch.Values
	if len(stored) != r.sumBytes*len(columns) {
		r.sumBytes = len(stored) / len(columns)
	}
	if cap(stored) < len(stored)+8 {
		stored = append(make([]byte, 0, len(stored)+8), stored...)
	}
	mask := ^uint64(0) >> (-8 * r.sumBytes & 63)
	var usedBits uint64
	for i, column := range columns {
		column[r.rows-1] += binary.LittleEndian.Uint64(stored[i*r.sumBytes:][:8]) & mask
		usedBits |= column[r.rows-1]
	}
	return int64(usedBits) >= 0
}

func (r *reader) flush(use func(*Batch) error) error {
	width := len(r.batch.Values)
	r.batch.Resize(r.rows, width, r.textKeys)
	err := use(&r.batch)
	r.batch.Resize(readRows, width, r.textKeys)
	for _, column := range r.batch.Values {
		clear(column)
	}
	r.rows, r.keys = 0, r.keys[:0]
	return err
}
