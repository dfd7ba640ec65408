package traffic

import (
	"fmt"
	"slices"
)

// heldBytes is how much output waits for a totalCheck's verdict, so that a refusal usually writes nothing.
const heldBytes = 4 << 20

// totalCheck notices input that has a total already, as reducer's own output does.
// Totalling that again would give twice the truth.
type totalCheck struct {
	suspects   []suspect // that have held on every row so far
	anyNonzero bool
}

// suspect is a value that may be the sum of those from first up to it.
type suspect struct{ first, total int }

// newTotalCheck suspects the last of some values, and the one before it, since a count may follow a total.
func newTotalCheck(values int) *totalCheck {
	c := &totalCheck{}
	for first := 0; first+2 <= values-1; first++ {
		c.suspects = append(c.suspects, suspect{first, values - 1})
	}
	if values-2 >= 2 {
		c.suspects = append(c.suspects, suspect{0, values - 2})
	}
	return c
}

// mayHaveTotal takes a row, and reports whether every row so far has had a total.
func (c *totalCheck) mayHaveTotal(values []uint64) bool {
	c.suspects = slices.DeleteFunc(c.suspects, func(s suspect) bool {
		sum, _ := addUp(values[s.first:s.total])
		return sum != values[s.total]
	})
	c.anyNonzero = c.anyNonzero || slices.ContainsFunc(c.suspects, func(s suspect) bool { return values[s.total] > 0 })
	return len(c.suspects) > 0
}

// verdict is for the end of an input in which every row may have had a total.
func (c *totalCheck) verdict() error {
	if !c.anyNonzero {
		return nil
	}
	s := c.suspects[0]
	return fmt.Errorf("on every line, value %d is the sum of values %d to %d, as in reducer's own output, so a new total would count them twice\n"+
		"cure: pass --no-total, which sums the old total like any other value, or cut that column off", s.total+1, s.first+1, s.total)
}
