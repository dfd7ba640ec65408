// Package rules reads rules files, and finds the group of a key.
package rules

import (
	"fmt"

	"keyroute/internal/hadoop/keyfield"
	"keyroute/internal/hadoop/partition"
)

// Group is one partition of a set of rules.
type Group struct {
	Name  string
	Rules int // how many lead here, not counting *
}

// Rules sends each key to a group. A whole key beats a prefix, a longer prefix
// beats a shorter one, and any prefix beats a range.
type Rules struct {
	Groups []Group
	// Rest is the group of the keys that match no rule.
	Rest int
	// Notes tell the user of each line that could have been read another way.
	Notes []string
	// IsUTF8 is set if the whole file is.
	IsUTF8 bool
	// Order, if it is set, is that of the ranges. Partition must then be given a whole key, and not its first field.
	Order *keyfield.Spec

	name     string // of the file, for messages
	text     []byte // kept only if the traffic job would read it differently
	digits   digitTrie
	wholes   wholeKeys
	prefixes textPrefixes
	ranges   ranges

	firstText        rule   // the first rule that no phone number can match
	spelled          []rule // phone numbers that are more than digits, such as +4477
	withCountryCode  []rule // prefixes such as 86138
	guesses          []rule // what prefixes such as 0151 may have become in phone numbers
	restIsFirstRange bool
	rises            bool // the partitions do, with the keys

	checksKeys, hasBareDigits bool
	starred                   map[string]bool // the prefixes of digits that are written with *
	keyCheck
}

// noGroup is the result of a search that matches no rule.
const noGroup = -1

// Partition returns the group of key.
func (r *Rules) Partition(key []byte) int {
	group := r.find(key)
	if group == noGroup {
		group = r.Rest
	}
	if r.checksKeys {
		r.checkKey(key, group)
	}
	return group
}

// Unmatched reports whether key goes to Rest for want of a rule. Ranges cover
// every key, since Rest is then the range before the first.
func (r *Rules) Unmatched(key []byte) bool { return !r.restIsFirstRange && r.find(key) == noGroup }

func (r *Rules) find(key []byte) int {
	if r.Order != nil {
		return r.findInOrder(key)
	}
	if len(r.wholes.groups) > 0 {
		if group := r.wholes.find(key); group != noGroup {
			return group
		}
	}
	// A matching prefix that holds text reaches past the key's leading digits,
	// so it is longer than any prefix of digits.
	if group := r.prefixes.find(key); group != noGroup {
		return group
	}
	if group := r.digits.find(key); group != noGroup {
		return group
	}
	return r.ranges.find(key)
}

// For returns the partitioner for a number of reducers. Spare reducers
// get nothing, and a single one gets everything.
func (r *Rules) For(reducers int) (partition.Func, error) {
	if reducers == 1 {
		return partition.Hash(1), nil
	}
	if groups := len(r.Groups); reducers < groups {
		return nil, fmt.Errorf("the rules have %d groups but the job has %d reducers: pass %d or more, or 1 for a single file", groups, reducers, groups)
	}
	if r.hasOnlyDigitPrefixes() && !r.checksKeys {
		return r.partitionByDigits, nil
	}
	return r.Partition, nil
}

func (r *Rules) hasOnlyDigitPrefixes() bool {
	return len(r.wholes.groups) == 0 && len(r.prefixes.groups) == 0 && len(r.ranges.starts) == 0
}

// partitionByDigits is the fast path of Partition, for rules that are all prefixes of digits.
func (r *Rules) partitionByDigits(key []byte) int { return r.digits.findOr(key, r.Rest) }
