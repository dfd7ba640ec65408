package trafficjob

import (
	"encoding/binary"

	"keyroute/internal/shuffle"
	"keyroute/internal/tally"
)

// A record is a key and its sums, which take four bytes each if they all can, else eight.

// runSink writes each flush of a table, which is sorted already, as a run.
type runSink struct{ *shuffle.RunWriter }

func (s runSink) Add(partition int, rows *tally.Batch) error {
	sumBytes := 4
	for _, column := range rows.Values {
		for _, sum := range column {
			if sum>>32 != 0 {
				sumBytes = 8
			}
		}
	}
	for row := range rows.Len() {
		var length int
		if rows.Texts != nil {
			length = len(rows.Texts[row])
		} else {
			length = rows.Digits[row].Len()
		}
		record, err := s.Extend(partition, length+sumBytes*len(rows.Values), length)
		if err != nil {
			return err
		}
		if rows.Texts != nil {
			copy(record, rows.Texts[row])
		} else {
			rows.Digits[row].Text((*[16]byte)(record))
		}
		for i, column := range rows.Values {
			binary.LittleEndian.PutUint64(record[length+i*sumBytes:], column[row])
		}
	}
	return nil
}

func readSums(stored []byte, sums []uint64) {
	for i := range sums {
		if len(stored) == 4*len(sums) {
			sums[i] = uint64(binary.LittleEndian.Uint32(stored[4*i:]))
		} else {
			sums[i] = binary.LittleEndian.Uint64(stored[8*i:])
		}
	}
}
