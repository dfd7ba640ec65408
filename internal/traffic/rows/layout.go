// Package rows reads the rows of a traffic log.
package rows

import "cmp"

// Layout says how rows are read. Columns count from 1, or back from the end if negative.
type Layout struct {
	Key       int   // 0 for the usual one
	Values    []int // nil for the up and down bytes of the usual layouts
	TextKey   bool
	Separator string // "" to let each line decide
	SkipBad   bool
}

// keyColumn returns the column of the key.
func (l *Layout) keyColumn() int { return cmp.Or(l.Key, defaultKey) }

// Width returns the number of values in a row.
func (l *Layout) Width() int { return cmp.Or(len(l.Values), len(usualValues)) }

// position returns the index of a column in a row of n cells, if there is one.
func position(column, n int) (index int, ok bool) {
	if index = column - 1; column < 0 {
		index = n + column
	}
	return index, uint(index) < uint(n)
}
