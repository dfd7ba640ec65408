package traffic

import (
	"context"
	"encoding/binary"

	"keyroute/internal/engine/shuffle"
)

const (
	// windowRows is enough rows to pay for setting up a sort, and few enough to sort in the cache.
	windowRows   = 1 << 16
	unpackMemory = 32 << 20
)

// unpacker puts the rows of packed lines in key order.
//
// The lines of a range arrive together, from every mapper, in any order. So whole ranges
// are gathered into a window, which is sorted and passed on. A range that is too large spills.
type unpacker struct {
	use func(key []byte, values []uint64) error

	window   *shuffle.Sort // nil while it is empty
	rows     int
	keyRange []byte
	record   []byte
	values   []uint64
}

// startLine takes the route field and range of the next line.
func (u *unpacker) startLine(keyRange []byte) error {
	if string(keyRange) == string(u.keyRange) {
		return nil
	}
	u.keyRange = append(u.keyRange[:0], keyRange...)
	if u.rows < windowRows {
		return nil
	}
	return u.flush()
}

// add takes a row of the current line.
func (u *unpacker) add(routeField, key []byte, values []uint64) error {
	if u.window == nil {
		u.window = shuffle.NewSort(unpackMemory)
		u.values = make([]uint64, len(values))
	}
	u.record = append(append(u.record[:0], routeField...), key...)
	keyLength := len(u.record)
	for _, value := range values {
		u.record = binary.AppendUvarint(u.record, value)
	}
	u.rows++
	return u.window.Add(u.record, keyLength)
}

// flush passes on the rows of the window, in order.
func (u *unpacker) flush() error {
	if u.window == nil {
		return nil
	}
	defer u.close()
	return u.window.Read(context.Background(), func(rows *shuffle.Merge) error {
		for rows.Next() {
			record, keyLength := rows.Record()
			stored := record[keyLength:]
			for i := range u.values {
				value, size := binary.Uvarint(stored)
				u.values[i], stored = value, stored[size:]
			}
			if err := u.use(record[:keyLength], u.values); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

func (u *unpacker) close() {
	if u.window != nil {
		u.window.Close()
	}
	u.window, u.rows = nil, 0
}
