package traffic

import (
	"bytes"
	"context"
	"encoding/binary"
	"math"
	"slices"

	"keyroute/internal/engine/shuffle"
)

// ranking orders rows by score, largest first, and then by key.
// A row's record is its inverted score, its key and its sums.
type ranking struct {
	top    int
	record []byte

	// A short top list is kept in best, which is sorted and cut whenever it has doubled.
	best  []scored
	cutAt []byte

	// Anything longer goes through the external sort.
	sorted *shuffle.Sort
}

type scored struct{ order, record []byte }

const (
	scoreBytes   = 8
	keptRowBytes = 512 // generous, for a row in best
)

func newRanking(top, memory int) *ranking {
	r := &ranking{top: top}
	if top == 0 {
		r.top = math.MaxInt
	}
	if r.top > memory/keptRowBytes {
		r.sorted = shuffle.NewSort(memory)
	}
	return r
}

func (r *ranking) close() {
	if r.sorted != nil {
		r.sorted.Close()
	}
}

func (r *ranking) add(score uint64, key []byte, sums []uint64) error {
	r.record = append(binary.BigEndian.AppendUint64(r.record[:0], ^score), key...)
	for _, sum := range sums {
		r.record = binary.LittleEndian.AppendUint64(r.record, sum)
	}
	orderLength := scoreBytes + len(key)
	if r.sorted != nil {
		return r.sorted.Add(r.record, orderLength)
	}
	if r.cutAt == nil || bytes.Compare(r.record[:orderLength], r.cutAt) < 0 {
		record := slices.Clone(r.record)
		if r.best = append(r.best, scored{record[:orderLength], record}); len(r.best) == 2*r.top {
			r.cutBest()
		}
	}
	return nil
}

func (r *ranking) cutBest() {
	slices.SortFunc(r.best, func(a, b scored) int { return bytes.Compare(a.order, b.order) })
	if len(r.best) >= r.top {
		r.best, r.cutAt = r.best[:r.top], r.best[r.top-1].order
	}
}

// each fills sums and calls use for every row, in rank order.
func (r *ranking) each(ctx context.Context, sums []uint64, use func(key []byte) error) error {
	useRecord := func(record []byte) error {
		end := len(record) - 8*len(sums)
		for i := range sums {
			sums[i] = binary.LittleEndian.Uint64(record[end+8*i:])
		}
		return use(record[scoreBytes:end])
	}
	if r.sorted == nil {
		r.cutBest()
		for _, row := range r.best {
			if err := useRecord(row.record); err != nil {
				return err
			}
		}
		return nil
	}
	return r.sorted.Read(ctx, func(rows *shuffle.Merge) (err error) {
		for n := 0; err == nil && n < r.top && rows.Next(); n++ {
			record, _ := rows.Record()
			err = useRecord(record)
		}
		return err
	})
}
