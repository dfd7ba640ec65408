package rows

import (
	"fmt"

	"keyroute/internal/text/csv"
	"keyroute/internal/traffic/period"
)

// learnFromRows completes a layout from the first rows, and fails if they contradict it.
func (r *rowReader) learnFromRows(l *Layout, first Place, sample [][]byte) error {
	if l.standard {
		l.typical = r.typicalShape(l, sample)
	}
	switch {
	case !l.standard || l.header == nil:
	case l.typical.width > 0 || len(sample) == 0:
		l.typical.width = l.header.width
	default: // no row ends with a status, so only the header says where the values are
		l.dependOnHeader(l.columns)
	}
	r.layout = l
	if l.assumedKey {
		if err := r.checkAssumedKey(first, sample); err != nil {
			return err
		}
	}
	return r.checkCompactHours(first, sample)
}

// checkAssumedKey fails if the first rows have mobile numbers, but never in the key's column.
// Skipping those rows as bad would leave the others, summed by their times.
func (r *rowReader) checkAssumedKey(first Place, sample [][]byte) (err error) {
	for i, line := range sample {
		verdict, f := r.read(line)
		if verdict == used && isMobile(r.row.phone) {
			return nil
		}
		if verdict == bad && f.cause == otherKey && err == nil {
			err = &LineError{first.plus(i), fmt.Errorf("%s\ncure: %s", f.what, f.cure)}
		}
	}
	return err
}

// checkCompactHours fails if every time reads as 2024030108, which would pass for epoch seconds.
func (r *rowReader) checkCompactHours(first Place, sample [][]byte) (err error) {
	if r.Per == "" {
		return nil
	}
	for i, line := range sample {
		if verdict, _ := r.read(line); verdict != used {
			continue
		}
		column, _ := position(r.layout.time, len(r.cells))
		if !period.IsCompactHour(csv.Unquote(r.cells[column])) {
			return nil
		}
		if err == nil {
			what := describeCell(r.cells, column, "may be a date and hour, or epoch seconds")
			err = &LineError{first.plus(i), fmt.Errorf("%s\ncure: save the times with their minutes, or as milliseconds", what)}
		}
	}
	return err
}
