package rows

import (
	"bytes"
	"slices"

	"keyroute/internal/routing/rules"
)

// Groups gives the groups of some rules the names that they are summed under.
type Groups struct {
	rules *rules.Rules
	names [][]byte // in key order
	ranks []int    // by group: the index of its name
}

// NewGroups returns the Groups of some rules.
func NewGroups(r *rules.Rules) *Groups {
	var byGroup [][]byte
	for _, group := range r.Groups {
		byGroup = append(byGroup, []byte(CellText(group.Name)))
	}
	g := &Groups{rules: r, names: slices.SortedFunc(slices.Values(byGroup), bytes.Compare)}
	for _, name := range byGroup {
		rank, _ := slices.BinarySearchFunc(g.names, name, bytes.Compare)
		g.ranks = append(g.ranks, rank)
	}
	return g
}

// Name returns the key of a group.
func (g *Groups) Name(group int) []byte { return g.names[g.ranks[group]] }
