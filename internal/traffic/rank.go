package traffic

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"

	"keyroute/internal/engine/shuffle"
)

// ranking orders rows by score, largest first, and then by key.
//
// A short top list is kept on the heap, and is sorted and cut whenever it has doubled.
// A list that outgrows its share of the memory moves to an external sort.
type ranking struct {
	top, memory int
	record      []byte // inverted score, key, sums

	best      []rankedRow
	bestBytes int
	cutAt     []byte // the order of the last row that was kept; no row after it can make the list

	sorted *shuffle.Sort // nil while best is in use
}

type rankedRow struct{ order, record []byte } // order is the record's score and key

const (
	scoreBytes = 8
	// rankedRowBytes is what a row takes beside its record, with the spare capacity of best.
	rankedRowBytes = 128
	// The heap grows to twice what is live, and does not shrink at once when the external sort takes over.
	heapShare = 8
)

func newRanking(top, memory int) *ranking {
	r := &ranking{top: cmp.Or(top, math.MaxInt), memory: memory}
	if r.top > memory/heapShare/rankedRowBytes {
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
	orderLength := len(r.record)
	if r.cutAt != nil && bytes.Compare(r.record, r.cutAt) > 0 {
		return nil
	}
	for _, sum := range sums {
		r.record = binary.LittleEndian.AppendUint64(r.record, sum)
	}
	if r.sorted != nil {
		return r.sorted.Add(r.record, orderLength)
	}
	record := slices.Clone(r.record)
	r.best = append(r.best, rankedRow{record[:orderLength], record})
	r.bestBytes += len(record) + rankedRowBytes
	if len(r.best) == 2*r.top {
		r.cutBest()
	}
	if r.bestBytes > r.memory/heapShare {
		return r.moveToSort()
	}
	return nil
}

func (r *ranking) cutBest() {
	slices.SortFunc(r.best, func(a, b rankedRow) int { return bytes.Compare(a.order, b.order) })
	if len(r.best) < r.top {
		return
	}
	for _, row := range r.best[r.top:] {
		r.bestBytes -= len(row.record) + rankedRowBytes
	}
	r.best = slices.Delete(r.best, r.top, len(r.best))
	r.cutAt = r.best[r.top-1].order
}

func (r *ranking) moveToSort() error {
	r.sorted = shuffle.NewSort(r.memory - 2*r.memory/heapShare)
	for _, row := range r.best {
		if err := r.sorted.Add(row.record, len(row.order)); err != nil {
			return err
		}
	}
	r.best = nil
	return nil
}

// each calls use for every row, in rank order. It unpacks each row's sums into sums.
func (r *ranking) each(ctx context.Context, sums []uint64, use func(key []byte, sums []uint64) error) error {
	useRecord := func(record []byte) error {
		keyEnd := len(record) - 8*len(sums)
		for i := range sums {
			sums[i] = binary.LittleEndian.Uint64(record[keyEnd+8*i:])
		}
		return use(record[scoreBytes:keyEnd], sums)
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
	return r.sorted.Read(ctx, func(rows *shuffle.Merge) error {
		for n := 0; n < r.top && rows.Next(); n++ {
			record, _ := rows.Record()
			if err := useRecord(record); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}
