// Package rules reads rules files, and finds the group of a key.
package rules

import (
	"fmt"

	"keyroute/internal/hadoop/partition"
)

// Group is one partition of a set of rules.
type Group struct {
	Name     string
	Prefixes int
}

// Rules sends a key to the group of its longest listed prefix.
type Rules struct {
	Groups []Group

	// The prefixes form a trie over digits. A positive link is the index of a node;
	// a negative one is a leaf, which spares real tables nine nodes in ten.
	nodes []node
	rest  int

	// Walking the trie mispredicts where it ends. Most keys are settled by their
	// first three digits, and those have their leaf here.
	byThree [1000]int32
}

type node struct {
	links [10]int32
	group int32 // as a leaf: of the prefix that ends here, or 0
}

func leaf(group int) int32 { return ^int32(group) }

// Partition returns the group of key.
func (r *Rules) Partition(key []byte) int {
	if len(key) >= 3 {
		if a, b, c := uint(key[0]-'0'), uint(key[1]-'0'), uint(key[2]-'0'); a <= 9 && b <= 9 && c <= 9 && r.byThree[100*a+10*b+c] < 0 {
			return int(^r.byThree[100*a+10*b+c])
		}
	}
	best, n := leaf(r.rest), &r.nodes[0]
	for _, c := range key {
		if c -= '0'; c > 9 || n.links[c] == 0 {
			break
		}
		link := n.links[c]
		if link < 0 {
			return int(^link)
		}
		if n = &r.nodes[link]; n.group != 0 {
			best = n.group
		}
	}
	return int(^best)
}

// insert gives a prefix of digits to a group, unless it has one. It returns the
// group that has the prefix now, and whether the prefix is new.
func (r *Rules) insert(prefix []byte, group int) (owner int, added bool) {
	at, last := int32(0), len(prefix)-1
	for _, c := range prefix[:last] {
		link := r.nodes[at].links[c-'0']
		if link <= 0 {
			r.nodes = append(r.nodes, node{group: link})
			link = int32(len(r.nodes) - 1)
			r.nodes[at].links[c-'0'] = link
		}
		at = link
	}
	place := &r.nodes[at].links[prefix[last]-'0']
	if *place > 0 {
		place = &r.nodes[*place].group
	}
	if added = *place == 0; added {
		*place = leaf(group)
	}
	return int(^*place), added
}

// index fills byThree, once every prefix is in.
func (r *Rules) index() {
	for n := range r.byThree {
		key, link := []byte{'0' + byte(n/100), '0' + byte(n/10%10), '0' + byte(n%10)}, int32(0)
		for i := 0; i < len(key) && (i == 0 || link > 0); i++ {
			link = r.nodes[link].links[key[i]-'0']
		}
		if link <= 0 {
			r.byThree[n] = leaf(r.Partition(key))
		}
	}
}

// For returns the partitioner of a job with so many reducers. Spare reducers
// get nothing, and a single one gets everything.
func (r *Rules) For(reducers int) (partition.Func, error) {
	if reducers == 1 {
		return partition.Hash(1), nil
	}
	if groups := len(r.Groups); reducers < groups {
		return nil, fmt.Errorf("the rules have %d groups but the job has %d reducers: pass %d or more, or 1 for a single file", groups, reducers, groups)
	}
	return r.Partition, nil
}
