package traffic

import (
	"keyroute/internal/engine/tally"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/short"
)

// mapWriter writes a line for each row: route field, key, sums and tag.
type mapWriter struct {
	routing
	lineBuffer
	tag  string // with the tab before it, or ""
	sums []uint64
}

// unsorted stands for the partition of rows that must be routed one by one.
const unsorted = -1

// addUnsorted writes rows as they were read.
func (w *mapWriter) addUnsorted(rows *tally.Batch) error { return w.Add(unsorted, rows) }

// Add writes rows that go to a partition.
func (w *mapWriter) Add(partition int, rows *tally.Batch) error {
	line, sums := w.pending, w.sums
	var digits [16]byte
	for row := range rows.Len() {
		key := rows.Key(row, &digits)
		switch {
		case w.fields == nil:
		case partition == unsorted:
			line = append(line, w.fields[w.partitionOf(key)]...)
		default:
			line = append(line, w.fields[partition]...)
		}
		rows.Row(row, sums)
		line = decimal.AppendCells(short.Append(line, key), sums)
		if w.tag != "" { // appending nothing would still be a call
			line = append(line, w.tag...)
		}
		line = append(line, '\n')
	}
	return w.update(line)
}
