package rows

import (
	"slices"

	"keyroute/internal/text/lines"
)

// Layout says how the rows of one file are read. It does not change once it is chosen.
type Layout struct {
	columns
	separator   string
	header      *header // the file's own, or else the one that a flag gives; nil if there is none
	headLines   int     // how many lines stand above the first row
	steadyWidth int     // of all the first rows, if the file has no header and they agree; else 0
	// HasLongRecords is set if a quoted cell among the first rows has several lines.
	HasLongRecords bool

	// byHeader is set if the columns could not be found without the header.
	byHeader bool
	// fixedWidth is set if every row must be as wide as the header.
	fixedWidth bool
	// mostCells limits a row's cells with the empty ones at its end, if fixedWidth is set.
	mostCells int
	// isReport is set if the file is a CSV report of this same job.
	isReport         bool
	reportConditions []Condition // those that apply to it

	// standard is set if the values are those of the standard layouts. Rows may then
	// differ in width, and each must show that it is in one of those layouts.
	standard bool
	typical  shape // of the first rows, if standard is set
	// full is set if the first rows show that eleven columns are the full layout. Later ones need no status.
	full bool
	// assumedKey is set if neither a flag nor a header says that the key is a phone number.
	assumedKey bool
}

// Separator returns what the file's lines are cut at.
func (l *Layout) Separator() string { return l.separator }

// columns holds column numbers, which count from 1, or from -1 at the end.
type columns struct {
	keys, values []int
	times        []int // none if the time is not read; two are a date and a time of day
	tests        []int // one for each Condition, or none
}

// headerless returns the layout of a file without a header. A column that a flag names is 0 in it.
func (o *Options) headerless() *Layout {
	l := &Layout{
		columns:    columns{keys: []int{standardKey}, values: standardValues, tests: numbersOf(o.testedColumns())},
		separator:  o.Separator,
		mostCells:  lines.MaxCells,
		standard:   o.Values == nil,
		assumedKey: o.Keys == nil && !o.TextKey,
	}
	if o.Keys != nil {
		l.keys = numbersOf(o.Keys)
	}
	if o.Values != nil {
		l.values = numbersOf(o.Values)
	}
	if o.Per != "" {
		l.times = []int{standardTime}
	}
	if o.Time != nil {
		l.times = numbersOf(o.Time)
	}
	return l
}

func numbersOf(given []Column) (numbers []int) {
	for _, column := range given {
		numbers = append(numbers, column.Number)
	}
	return numbers
}

// under returns the layout of the same file with a header. If the header only confirms
// the headerless layout, that is kept, so that a task which cannot see it reads the same.
func (r *rowReader) under(h *header) (*Layout, error) {
	l := r.headerless()
	l.separator, l.header, l.assumedKey = r.layout.separator, h, false
	found, err := h.findColumns(r.Options)
	if err != nil {
		return nil, err
	}
	l.fixedWidth = r.numbers() != nil
	movesColumns := !l.fromStart(h.width).equal(found.fromStart(h.width))
	if r.Header != "" || r.names() != nil || movesColumns {
		l.dependOnHeader(found)
	}
	return l, nil
}

// dependOnHeader makes the layout read the columns that its header gives, in rows as wide as that header.
func (l *Layout) dependOnHeader(found columns) {
	l.columns = found.fromStart(l.header.width)
	l.byHeader, l.fixedWidth, l.standard = true, true, false
}

// agreesWith reports whether the rows under a later header can be read by this layout.
func (l *Layout) agreesWith(later *Layout) bool {
	if l.byHeader != later.byHeader || !l.equal(later.columns) {
		return false
	}
	if l.header == nil {
		return true
	}
	if l.fixedWidth && l.header.width != later.header.width {
		return false
	}
	_, differs := l.header.firstDifference(later.header, l.all())
	return !differs
}

// all lists every column that is read.
func (c columns) all() []int { return slices.Concat(c.keys, c.values, c.times, c.tests) }

// minWidth returns the width of the narrowest row that has all the columns.
func (c columns) minWidth() (width int) {
	for _, some := range [][]int{c.keys, c.values, c.times, c.tests} {
		for _, column := range some {
			width = max(width, column, -column)
		}
	}
	return width
}

func (c columns) equal(other columns) bool { return slices.Equal(c.all(), other.all()) }

// fromStart returns the same columns of a row of some width, counted from 1.
func (c columns) fromStart(width int) columns {
	convert := func(numbers []int) []int {
		numbers = slices.Clone(numbers)
		for i, column := range numbers {
			if index, ok := position(column, width); ok {
				numbers[i] = index + 1
			}
		}
		return numbers
	}
	return columns{convert(c.keys), convert(c.values), convert(c.times), convert(c.tests)}
}

// position returns the index of a column in a row of some width, if the row has it.
func position(column, width int) (index int, ok bool) {
	index = column - 1
	if column < 0 {
		index = width + column
	}
	return index, uint(index) < uint(width)
}
