package routing

import (
	"bytes"
	"context"
	"encoding/binary"

	"keyroute/internal/engine/shuffle"
)

const (
	censusMemory = 64 << 20
	recentKeys   = 1 << 15
)

// census counts the lines of each key exactly, in bounded memory: frequent keys
// are summed in a map, which is emptied into an external sort whenever it fills.
type census struct {
	recent      map[string]*uint64
	recentBytes int
	sorted      *shuffle.Sort
}

func newCensus() *census {
	return &census{recent: map[string]*uint64{}, sorted: shuffle.NewSort(censusMemory)}
}

func (c *census) close() { c.sorted.Close() }

func (c *census) add(key []byte) error {
	count := c.recent[string(key)]
	if count == nil {
		count = new(uint64)
		c.recent[string(key)], c.recentBytes = count, c.recentBytes+len(key)
	}
	if *count++; len(c.recent) < recentKeys && c.recentBytes < censusMemory/8 {
		return nil
	}
	return c.flush()
}

func (c *census) flush() error {
	var record []byte
	for key, count := range c.recent {
		record = binary.LittleEndian.AppendUint64(append(record[:0], key...), *count)
		if err := c.sorted.Add(record, len(key)); err != nil {
			return err
		}
	}
	clear(c.recent)
	c.recentBytes = 0
	return nil
}

// each calls use with every distinct key, in order.
func (c *census) each(ctx context.Context, use func(key []byte, lines uint64)) error {
	if err := c.flush(); err != nil {
		return err
	}
	return c.sorted.Read(ctx, func(in *shuffle.Merge) error {
		var key []byte
		var count uint64
		for in.Next() {
			record, length := in.Record()
			if count > 0 && !bytes.Equal(key, record[:length]) {
				use(key, count)
				count = 0
			}
			key, count = append(key[:0], record[:length]...), count+binary.LittleEndian.Uint64(record[length:])
		}
		if count > 0 {
			use(key, count)
		}
		return nil
	})
}
