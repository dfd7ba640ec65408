// Package counter speaks both sides of Streaming's reporter protocol, the lines
// on stderr by which a command counts things and says that it is alive.
package counter

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Name identifies a counter.
type Name struct{ Group, Counter string }

// Set holds a job's counters. It is safe for concurrent use.
type Set struct {
	mu     sync.Mutex
	totals map[Name]int64
}

// Add adds amount to a counter.
func (s *Set) Add(name Name, amount int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.totals == nil {
		s.totals = map[Name]int64{}
	}
	s.totals[name] += amount
}

// Read takes one line of a command's stderr, and reports whether it belongs to
// the protocol. Malformed counter lines do, and count nothing.
func (s *Set) Read(line []byte, prefix string) bool {
	message, ok := bytes.CutPrefix(line, []byte(prefix))
	if !ok {
		return false
	}
	if update, ok := strings.CutPrefix(string(message), "counter:"); ok {
		if parts := strings.Split(strings.TrimRight(strings.TrimSpace(update), ","), ","); len(parts) == 3 {
			if amount, err := strconv.ParseInt(parts[2], 10, 64); err == nil {
				s.Add(Name{parts[0], parts[1]}, amount)
			}
		}
	}
	return true
}

// Total is a counter and its value.
type Total struct {
	Name
	Value int64
}

// Totals lists the counters by group and name.
func (s *Set) Totals() []Total {
	s.mu.Lock()
	defer s.mu.Unlock()
	var totals []Total
	for _, name := range slices.SortedFunc(maps.Keys(s.totals), compareNames) {
		totals = append(totals, Total{name, s.totals[name]})
	}
	return totals
}

func compareNames(a, b Name) int {
	return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Counter, b.Counter))
}
