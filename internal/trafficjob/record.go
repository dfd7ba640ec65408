package trafficjob

import (
	"encoding/binary"
	"math/bits"

	"keyroute/internal/decimal"
	"keyroute/internal/mem"
	"keyroute/internal/shuffle"
	"keyroute/internal/tally"
	"keyroute/internal/traffic"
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

// readRecords undoes runSink, and adds the rows to totals.
//
// A key's digits would be read again before they had reached the cache, which
// stalls. So phones are turned to text some way ahead of their use.
func readRecords(in *shuffle.Merge, layout *traffic.Layout, totals *traffic.Totals) error {
	const ahead = 64
	var phones [ahead]decimal.Key
	var texts [ahead][mem.ShortBytes]byte
	r := sumReader{width: layout.Width()}
	sums := make([]uint64, ahead*r.width)
	if layout.TextKey {
		for sums = sums[:r.width]; in.Next(); {
			record, keyLength := in.Record()
			r.read(record[keyLength:], sums)
			if err := totals.Add(record[:keyLength], sums); err != nil {
				return err
			}
		}
		return nil
	}
	for rows := ahead; rows == ahead; {
		for rows = 0; rows < ahead && in.Next(); rows++ {
			record, keyLength := in.Record()
			phones[rows] = decimal.Key(binary.BigEndian.Uint64(record))
			r.read(record[keyLength:], sums[rows*r.width:][:r.width])
		}
		for row, phone := range phones[:rows] {
			phone.Text((*[16]byte)(texts[row][:]))
		}
		for row, phone := range phones[:rows] {
			if err := totals.Add(texts[row][:phone.Len()], sums[row*r.width:][:r.width]); err != nil {
				return err
			}
		}
	}
	return nil
}

type sumReader struct{ width, sumBytes int }

func (r *sumReader) read(stored []byte, sums []uint64) {
	if len(stored) != r.sumBytes*r.width {
		r.sumBytes = len(stored) / r.width
	}
	if cap(stored) < len(stored)+8 {
		stored = append(make([]byte, 0, len(stored)+8), stored...)
	}
	mask := ^uint64(0) >> (-8 * r.sumBytes & 63)
	for i := range sums {
		sums[i] = binary.LittleEndian.Uint64(stored[i*r.sumBytes:][:8]) & mask
	}
}
