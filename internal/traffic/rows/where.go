package rows

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/phone"
)

// Condition keeps the rows whose cell in a column is one of some texts, or is none of them.
type Condition struct {
	Column    Column
	Texts     []string
	IsNegated bool

	needsUTF8 bool // one of the Texts is not ASCII, so a cell in another encoding would never equal it
}

// ParseCondition reads COL=A,B or COL!=A,B. The list is CSV, so a text in quotes may hold a comma.
func ParseCondition(text string) (c Condition, err error) {
	name, list, found := strings.Cut(text, "=")
	name, c.IsNegated = strings.CutSuffix(name, "!")
	cells, closed := new(csv.Cells).Cut([]byte(list), ",")
	isComparison := strings.HasSuffix(name, "<") || strings.HasSuffix(name, ">") || strings.HasPrefix(list, "=")
	if !found || !closed || isComparison {
		return c, errors.New("give COL=A,B or COL!=A,B, as in apn!=ims; other tests are for awk or SQL")
	}
	for _, cell := range cells {
		c.Texts = append(c.Texts, string(cell))
		c.needsUTF8 = c.needsUTF8 || utf8.Valid(cell) && utf8.RuneCount(cell) < len(cell)
	}
	c.Column, err = ParseColumn(name)
	return c, err
}

func (c *Condition) keeps(cell []byte) bool {
	for _, text := range c.Texts {
		if string(cell) == text {
			return !c.IsNegated
		}
	}
	return c.IsNegated
}

func (c *Condition) canTest(cell []byte) bool { return !c.needsUTF8 || utf8.Valid(cell) }

// conditions returns one Condition for each of the layout's tests.
func (r *rowReader) conditions() []Condition {
	if r.layout.isReport {
		return r.layout.reportConditions
	}
	return r.Where
}

// checkTested fails unless the line just cut has a cell that each condition can test.
func (r *rowReader) checkTested() *fault {
	for test, column := range r.layout.tests {
		i, f := r.cellAt(r.cells, column)
		if f != nil {
			return f
		}
		if !r.conditions()[test].canTest(r.cells[i]) {
			return r.badCell(noEncoding, i, "is not UTF-8, which the text of --where is", "name the file's encoding, as in --encoding gbk")
		}
	}
	return nil
}

// conditionsOnKeys returns the conditions that a report's key columns can still be tested by, and those columns.
// The logs that it sums have met any others. Each text gains the spellings that it would have there.
func (o *Options) conditionsOnKeys() (conditions []Condition, columns []int) {
	for _, c := range o.Where {
		part := slices.IndexFunc(o.Keys, func(key Column) bool { return key.Number == c.Column.Number && fold(key.Name) == fold(c.Column.Name) })
		if o.Keys == nil && !o.TextKey && roleOf(c.Column.Name) == phoneRole {
			part = 0
		}
		if part < 0 && o.Per != "" && fold(c.Column.Name) == string(o.Per) {
			part = max(len(o.Keys), 1)
		}
		if part < 0 {
			continue
		}
		var texts []string
		for _, text := range c.Texts {
			if number := phone.Parse([]byte(text)); part == 0 && !o.TextKey && number != 0 {
				text = string(number.Text(new([16]byte)))
			}
			texts = append(texts, text, "'"+text)
		}
		c.Texts = texts
		conditions, columns = append(conditions, c), append(columns, part+1)
	}
	return conditions, columns
}

func (o *Options) testedColumns() (columns []Column) {
	for _, condition := range o.Where {
		columns = append(columns, condition.Column)
	}
	return columns
}

// isLeftOut reports whether a condition fails on a cell that a line has. Its other cells do not matter.
func (r *rowReader) isLeftOut(line []byte) bool {
	if len(r.layout.tests) == 0 || r.cut(line) != nil {
		return false
	}
	for i, column := range r.layout.tests {
		condition := &r.conditions()[i]
		if index, ok := position(column, len(r.cells)); ok && condition.canTest(r.cells[index]) && !condition.keeps(r.cells[index]) {
			return true
		}
	}
	return false
}

// findLeftOut notes the lines that a condition fails on. Those that may be no rows are marked to fall back.
func (p *fastPath) findLeftOut(tests []int) {
	p.isLeftOut = append(p.isLeftOut[:0], make([]bool, len(p.ends))...)
	for i, column := range tests {
		condition, least := &p.rules.conditions()[i], int32(max(column, -column, 2))
		for line, span := range p.column(column) {
			cell := p.textOf(span)
			if !hasPlainEdges(cell) {
				cell = p.clean(span)
			}
			hasColumn := p.ends[line]-p.firsts[line] >= least
			if !hasColumn || len(cell) > 0 && cell[0] == byteOrderMark || !condition.canTest(cell) {
				p.markFallback(line)
			}
			p.isLeftOut[line] = !condition.keeps(cell) || p.isLeftOut[line]
		}
	}
	for line, span := range p.column(1) {
		if p.fallback[line] || !isDigit(p.text[span.At]) && p.isLeftOut[line] && !p.isSurelyRow(line) {
			p.isLeftOut[line] = false
			p.markFallback(line)
		}
	}
}

// isSurelyRow reports whether a line has a cell that starts with a digit, and so is no header, and is no comment either.
func (p *fastPath) isSurelyRow(line int) bool {
	first := p.firsts[line]
	if start := p.text[p.starts[first]+1]; start == '#' || start == byteOrderMark {
		return false
	}
	for cell := first; cell < p.ends[line]; cell++ {
		start := p.text[p.starts[cell]+1:]
		if isDigit(start[0]) || start[0] == '"' && isDigit(start[1]) {
			return true
		}
	}
	return false
}

// dropLeftOut takes those lines out of the grid, so that their other cells are never read.
// It stores every line, and keeps it by moving on, since a branch would often mispredict.
func (p *fastPath) dropLeftOut() {
	count := len(p.ends)
	p.keptCells = resize(p.keptCells, 2*count)
	p.keptLines = resize(p.keptLines, count)
	firsts, ends, kept := p.keptCells[:count], p.keptCells[count:], 0
	for line, isLeftOut := range p.isLeftOut {
		firsts[kept], ends[kept] = p.firsts[line], p.ends[line]
		p.fallback[kept], p.keptLines[kept] = p.fallback[line], line
		if !isLeftOut {
			kept++
		}
	}
	p.firsts, p.ends, p.fallback = firsts[:kept], ends[:kept], p.fallback[:kept]
}

// lineOf returns which line of the index a row of the batch is.
func (p *fastPath) lineOf(row int) int {
	if len(p.rules.layout.tests) == 0 {
		return row
	}
	return p.keptLines[row]
}

const byteOrderMark = 0xef // its first byte
