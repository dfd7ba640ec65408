package rows

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"keyroute/internal/text/csv"
)

// header is a line of text, read as the names of columns.
type header struct {
	place     Place
	separator string
	names     []string // in UTF-8
	roles     []role
	width     int // without the unnamed columns at the end
	named     int // how many names are not empty
	hasNumber bool
}

func (r *rowReader) parseHeader(place Place, line []byte) *header {
	line = bytes.TrimPrefix(trimBOMs(line), []byte("#")) // some logs make a comment of their header
	h := &header{place: place, separator: r.separatorOf(line)}
	cells, _ := r.cutter.Cut(csv.ToUTF8(line), h.separator)
	h.width = len(csv.TrimEmpty(cells))
	for _, cell := range cells {
		name := string(csv.Unquote(cell))
		h.names = append(h.names, name)
		h.roles = append(h.roles, roleOf(name))
		h.hasNumber = h.hasNumber || isNumeric(cell)
		if name != "" {
			h.named++
		}
	}
	return h
}

// isKnown reports whether the names alone show that the line is a header. It must have every
// name that the flags use, or two names that have a role, or that the flags or first use.
func (h *header) isKnown(o *Options, first *header) bool {
	wanted := o.names()
	isMissing := func(name string) bool { return h.called(name) == nil }
	if wanted != nil && !slices.ContainsFunc(wanted, isMissing) {
		return true
	}
	if first != nil {
		wanted = append(wanted, first.names...)
	}
	known := 0
	for i, name := range h.names {
		if name != "" && (h.roles[i] != "" || slices.Contains(wanted, name)) {
			known++
		}
	}
	return known >= 2 && !h.hasNumber
}

// fits reports whether a row has the header's columns. Spreadsheets pad rows with empty cells.
func (h *header) fits(cells [][]byte) bool {
	return len(cells) >= h.width && len(csv.TrimEmpty(cells)) <= len(h.names)
}

// called returns the columns of a name: those spelled exactly so, or else those that fold to the same.
func (h *header) called(name string) []int {
	if exact := h.where(func(i int) bool { return h.names[i] == name }); exact != nil || fold(name) == "" {
		return exact
	}
	return h.where(func(i int) bool { return fold(h.names[i]) == fold(name) })
}

func (h *header) withRole(wanted role) []int {
	return h.where(func(i int) bool { return h.roles[i] == wanted })
}

func (h *header) where(matches func(index int) bool) (columns []int) {
	for i := range h.names {
		if matches(i) {
			columns = append(columns, i+1)
		}
	}
	return columns
}

// roleAt returns the role of a numbered column, or "" if the header lacks it.
func (h *header) roleAt(column int) role {
	if i, ok := position(column, h.width); ok {
		return h.roles[i]
	}
	return ""
}

// findColumns returns the columns that the flags choose, and finds the others by their names.
func (h *header) findColumns(o *Options) (columns, error) {
	search := columnSearch{header: h}
	found := columns{
		keys:   search.find("--key", o.Keys, phoneRole),
		values: search.find("--values", o.Values, upRole, downRole),
	}
	switch {
	case o.Per == "":
	case o.Time != Column{}:
		found.time = search.find("--time", []Column{o.Time})[0]
	case h.withRole(timeRole) != nil:
		found.time = search.find("--time", nil, timeRole)[0]
	default:
		found.time = standardTime
	}
	if search.problems != nil {
		return columns{}, h.errorf(strings.Join(search.problems, ", and "),
			"choose from those columns, by name or number, with %s", strings.Join(slices.Compact(search.flags), " and "))
	}
	return found, h.checkOrder(o.Values)
}

// checkOrder refuses two numbered values that would put the down bytes under up.
func (h *header) checkOrder(values []Column) error {
	if len(values) != 2 || h.roleAt(values[0].Number) != downRole || h.roleAt(values[1].Number) != upRole {
		return nil
	}
	return h.errorf("has down, then up, in the columns that --values numbers",
		"pass --values=%d,%d, or give the columns by name, so that each file is read by its own header", values[1].Number, values[0].Number)
}

// columnSearch looks for columns in a header, and gathers what it cannot find.
type columnSearch struct {
	*header
	problems, flags []string
}

// find returns the numbers of the columns that a flag gives. If it gives none, it returns those that have the roles.
func (s *columnSearch) find(flag string, given []Column, roles ...role) (numbers []int) {
	for _, column := range given {
		if column.Name != "" {
			column.Number = s.single(s.called(column.Name), flag, fmt.Sprintf("named %q", column.Name))
		}
		numbers = append(numbers, column.Number)
	}
	if given == nil {
		for _, role := range roles {
			numbers = append(numbers, s.single(s.withRole(role), flag, "known as "+string(role)))
		}
	}
	return numbers
}

func (s *columnSearch) single(matches []int, flag, description string) int {
	if len(matches) == 1 {
		return matches[0]
	}
	problem := "has no column " + description
	if len(matches) > 1 {
		problem = fmt.Sprintf("has %d columns %s", len(matches), description)
	}
	s.problems = append(s.problems, problem)
	s.flags = append(s.flags, flag)
	return 0
}

// errorf returns a problem with the header. It is not a bad row, so nothing skips it.
func (h *header) errorf(problem, cure string, args ...any) error {
	const mostShown = 100
	var shown []string
	for i, name := range h.names[:min(h.width, mostShown)] {
		shown = append(shown, fmt.Sprintf("%d %.60s", i+1, name))
	}
	return &LineError{h.place, fmt.Errorf("the header %s\ncolumns: %s\ncure: %s", problem, strings.Join(shown, ", "), fmt.Sprintf(cure, args...))}
}

// agreesWith reports whether the rows under a later header can be read by the layout of the first.
func (l *Layout) agreesWith(later *Layout) bool {
	if l.byHeader != later.byHeader || !l.equal(later.columns) {
		return false
	}
	if l.header == nil {
		return true
	}
	if l.byHeader && l.header.width != later.header.width {
		return false
	}
	return !slices.ContainsFunc(l.all(), func(column int) bool {
		return l.header.meaning(column) != later.header.meaning(column)
	})
}

// meaning returns the role of a column, or else its folded name.
func (h *header) meaning(column int) string {
	i, ok := position(column, h.width)
	if !ok {
		return ""
	}
	if h.roles[i] != "" {
		return string(h.roles[i])
	}
	return fold(h.names[i])
}
