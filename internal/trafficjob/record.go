package trafficjob

import (
	"encoding/binary"
	"math/bits"

	"keyroute/internal/decimal"
	"keyroute/internal/shuffle"
	"keyroute/internal/tally"
)

// Fresh memory is slow to get, so a record is small: a text key, or a phone number
// as its word, and then the sums, in as many bytes each as the largest of their batch needs.

// runSink writes each flush of a table, which is sorted already, as a run.
type runSink struct{ *shuffle.RunWriter }

func (s runSink) Add(partition int, rows *tally.Batch) error {
	all := uint64(1)
	for _, column := range rows.Values {
		for _, sum := range column {
			all |= sum
		}
	}
	sumBytes := (bits.Len64(all) + 7) / 8
	for row := range rows.Len() {
		length := 8
		if rows.Texts != nil {
			length = len(rows.Texts[row])
		}
		record, err := s.Extend(partition, length+sumBytes*len(rows.Values), length)
		if err != nil {
			return err
		}
		if rows.Texts != nil {
			copy(record, rows.Texts[row])
		} else {
			binary.BigEndian.PutUint64(record, uint64(rows.Digits[row]))
		}
		for i, column := range rows.Values {
			binary.LittleEndian.PutUint64(record[length+i*sumBytes:], column[row])
		}
	}
	return nil
}

// recordReader undoes runSink.
type recordReader struct {
	textKeys bool
	sums     []uint64
	sumBytes int
	digits   [2 * 16]byte // the second half makes the key quick to copy
}

// read fills sums and returns the key.
func (r *recordReader) read(record []byte, keyLength int) []byte {
	stored := record[keyLength:]
	if len(stored) != r.sumBytes*len(r.sums) {
		r.sumBytes = len(stored) / len(r.sums)
	}
	if cap(stored) < len(stored)+8 {
		stored = append(make([]byte, 0, len(stored)+8), stored...)
	}
	mask := ^uint64(0) >> (-8 * r.sumBytes & 63)
	for i := range r.sums {
		r.sums[i] = binary.LittleEndian.Uint64(stored[i*r.sumBytes:][:8]) & mask
	}
	if r.textKeys {
		return record[:keyLength]
	}
	return r.digits[:len(decimal.Key(binary.BigEndian.Uint64(record)).Text((*[16]byte)(r.digits[:])))]
}
