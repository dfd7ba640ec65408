package rows

import (
	"fmt"
	"slices"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/phone"
	"keyroute/internal/traffic/period"
)

// learnFromRows completes a layout from the first rows, and fails if they contradict it.
func (r *rowReader) learnFromRows(l *Layout, first Place, sample [][]byte) error {
	r.layout = l
	if l.standard {
		if err := r.confirmStandard(l, first, sample); err != nil {
			return err
		}
	}
	if l.standard {
		l.typical = r.typicalShape(l, sample)
	}
	// An empty last cell would hide a row that a separator in some other cell has shifted.
	if l.fixedWidth && !slices.Contains(l.fromStart(l.header.width).all(), l.header.width) {
		l.mostCells = max(len(l.header.names), r.commonestWidth(sample))
	}
	if l.header == nil {
		l.steadyWidth = r.steadyWidth(sample)
	}
	if l.assumedKey {
		if err := r.checkAssumedKey(first, sample); err != nil {
			return err
		}
	}
	return r.checkCompactTimes(first, sample)
}

// commonestWidth returns how many cells most of the first rows have, or 0 if there is no row.
func (r *rowReader) commonestWidth(rows [][]byte) (width int) {
	votes := map[int]int{}
	for _, line := range rows[:min(len(rows), sampledRows)] {
		if r.cut(line) == nil && len(r.cells) > 1 && !isComment(line) {
			votes[len(r.cells)]++
			if votes[len(r.cells)] > votes[width] {
				width = len(r.cells)
			}
		}
	}
	return width
}

// steadyWidth returns how many cells the first good rows have, or 0 if they differ.
func (r *rowReader) steadyWidth(rows [][]byte) (width int) {
	const enough = 20
	for _, line := range rows[:min(len(rows), enough)] {
		if verdict, _ := r.read(line); verdict != used {
			continue
		}
		if width > 0 && len(r.cells) != width {
			return 0
		}
		width = len(r.cells)
	}
	return width
}

// confirmStandard asks whether the first rows end in a status. If most do not, any that do
// are an accident: only a header can then say where the values are.
func (r *rowReader) confirmStandard(l *Layout, first Place, sample [][]byte) error {
	var lead, fullLead int // of the rows with a status over those without
	sawFull := false
	var firstWithout error
	for i, line := range sample {
		if r.cut(line) != nil || !valuesFollowKey(l.keys[0], len(r.cells)) || r.readKey(r.cells) != nil {
			continue
		}
		vote := 1
		if _, f := r.trimToStatus(); f != nil {
			vote = -1
			if firstWithout == nil {
				firstWithout = &LineError{first.plus(i), fmt.Errorf("%s, so the file is in no standard layout\ncure: %s", r.describe(f), nameColumns)}
			}
		}
		lead += vote
		if len(r.cells) == fullWidth && len(csv.TrimEmpty(r.cells)) >= fullWidth-1 {
			fullLead, sawFull = fullLead+vote, true
		}
	}
	switch {
	case lead >= 0:
		l.full = sawFull && fullLead >= 0
	case l.header != nil:
		l.dependOnHeader(l.columns)
	default:
		return firstWithout
	}
	return nil
}

// checkAssumedKey fails if the first rows have mobile numbers, but never in the key's column.
// Skipping those rows as bad would leave the others, summed by their times.
func (r *rowReader) checkAssumedKey(first Place, sample [][]byte) (err error) {
	for i, line := range sample {
		if r.cut(line) != nil || r.readKey(r.cells) != nil {
			continue
		}
		if phone.IsMobile(r.row.phone) {
			return nil
		}
		for column, cell := range r.cells {
			if f := r.checkOtherKey(column, phone.Parse(cell)); f != nil && err == nil {
				err = &LineError{first.plus(i), fmt.Errorf("%s\ncure: %s", r.describe(f), f.cure)}
			}
		}
	}
	return err
}

// checkCompactTimes fails if every time reads as 2024030108 or 2403010800, which would pass for epoch seconds.
func (r *rowReader) checkCompactTimes(first Place, sample [][]byte) (err error) {
	if len(r.layout.times) != 1 || r.TimeFormat != nil {
		return nil
	}
	for i, line := range sample {
		if verdict, _ := r.read(line); verdict != used {
			continue
		}
		column, _ := position(r.layout.times[0], len(r.cells))
		if !period.MayBeCompact(r.cells[column]) {
			return nil
		}
		if err == nil {
			what := r.describe(r.badCell(badTime, column, "may be a date and time, or epoch seconds", ""))
			err = &LineError{first.plus(i), fmt.Errorf("%s\ncure: %s", what, "say which with --time-format: %Y%m%d%H, %y%m%d%H%M or %s")}
		}
	}
	return err
}
