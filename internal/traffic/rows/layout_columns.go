package rows

import (
	"fmt"
	"slices"
	"strings"

	"keyroute/internal/text/lazy"
)

// findColumns returns the columns that the flags choose, and finds the others by their names.
func (h *header) findColumns(o *Options) (columns, error) {
	search := columnSearch{header: h}
	keys := o.Keys
	if keys == nil && h.withRole(phoneRole) == nil && h.called(plainKeyName) != nil { // as in a report
		keys = []Column{{Name: plainKeyName}}
	}
	found := columns{
		keys:   search.find("--key", keys, phoneRole),
		values: search.find("--values", o.Values, upRole, downRole),
		tests:  search.find("--where", o.testedColumns()),
	}
	if o.Per != "" {
		if found.times = h.dateAndTime(); found.times == nil || o.Time != nil {
			found.times = search.find("--time", o.Time, timeRole)
		}
	}
	if search.problems != nil {
		return columns{}, h.errorf(strings.Join(search.problems, ", and "),
			"choose from those columns, by name or number, with %s; if other files have other names, run each kind as a job of their own", strings.Join(slices.Compact(search.flags), " and "))
	}
	return found, h.checkOrder(o.Values)
}

// dateAndTime returns the columns of a date and of a time of day, if the header has just those two. Else it returns nil.
func (h *header) dateAndTime() []int {
	both := h.withRole(timeRole)
	isDate := func(column int) bool { return dateName().MatchString(fold(h.nameAt(column))) }
	switch {
	case len(both) != 2 || isDate(both[0]) == isDate(both[1]):
		return nil
	case isDate(both[1]):
		slices.Reverse(both)
	}
	return both
}

var dateName = lazy.Regexp(`(date|day|日期)(utc)?$`)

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
