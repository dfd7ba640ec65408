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

// readTexts undoes runSink for text keys, and adds the rows to totals.
func readTexts(in *shuffle.Merge, width int, totals *traffic.Totals) error {
	var r sumReader
	sums := make([]uint64, width)
	for in.Next() {
		record, keyLength := in.Record()
		r.read(record[keyLength:], sums)
		if err := totals.Add(record[:keyLength], sums); err != nil {
			return err
		}
	}
	return nil
}

// readPhones is readTexts for phone numbers.
//
// A key's digits would be read again before they had reached the cache, which
// stalls. So phones are turned to text some way ahead of their use.
func readPhones(in *shuffle.Merge, width int, totals *traffic.Totals) error {
	const ahead = 64
	var phones [ahead]decimal.Key
	var texts [ahead][mem.ShortBytes]byte
	var r sumReader
	sums := make([]uint64, ahead*width)
	for rows := ahead; rows == ahead; {
		for rows = 0; rows < ahead && in.Next(); rows++ {
			record, keyLength := in.Record()
			phones[rows] = decimal.Key(binary.BigEndian.Uint64(record))
			r.read(record[keyLength:], sums[rows*width:][:width])
		}
		for row, phone := range phones[:rows] {
			phone.Text((*[16]byte)(texts[row][:]))
		}
		for row, phone := range phones[:rows] {
			if err := totals.Add(texts[row][:phone.Len()], sums[row*width:][:width]); err != nil {
				return err
			}
		}
	}
	return nil
}

// sumReader remembers the last size of a sum, to spare a division for each row.
type sumReader struct{ sumBytes int }

func (r *sumReader) read(stored []byte, sums []uint64) {
	if len(stored) != r.sumBytes*len(sums) {
		r.sumBytes = len(stored) / len(sums)
	}
	if cap(stored) < len(stored)+8 {
		stored = append(make([]byte, 0, len(stored)+8), stored...)
	}
	mask := ^uint64(0) >> (-8 * r.sumBytes & 63)
	for i := range sums {
		sums[i] = binary.LittleEndian.Uint64(stored[i*r.sumBytes:][:8]) & mask
	}
}
