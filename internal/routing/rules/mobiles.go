package rules

import (
	"math"

	"keyroute/internal/text/decimal"
)

// MobileIndex finds the groups of many phone numbers quickly.
//
// Walking a table of provinces takes four dependent loads from megabytes of nodes. Such
// tables look at the first seven digits of a number that starts with 1, so the index
// holds the result for each of those, in one byte.
type MobileIndex struct {
	rules *Rules
	// By the six digits after the 1: the group plus one, or 0 if the rules must be asked.
	groups [1_000_000]uint8
}

// NewMobileIndex returns an index of the rules.
func (r *Rules) NewMobileIndex() *MobileIndex {
	x := &MobileIndex{rules: r}
	if r.hasOnlyDigitPrefixes() {
		x.fill(x.groups[:], append(make([]byte, 0, 7), '1'))
	}
	return x
}

// fill sets the entries of the numbers that start with prefix.
func (x *MobileIndex) fill(entries []uint8, prefix []byte) {
	group, settled := x.rules.digits.walk(prefix)
	if group == noGroup {
		group = x.rules.Rest
	}
	switch tenth := len(entries) / 10; {
	case settled && group < math.MaxUint8:
		for i := range entries {
			entries[i] = uint8(group + 1)
		}
	case !settled && tenth > 0:
		for digit := range 10 {
			x.fill(entries[digit*tenth:][:tenth], append(prefix, '0'+byte(digit)))
		}
	}
}

// Partition fills groups with the group of each phone number, which has at least seven digits.
func (x *MobileIndex) Partition(phones []decimal.Key, groups []int32) {
	// This loop has no branch on what it loads, so its cache misses overlap.
	for i, phone := range phones {
		groups[i] = -1
		if at := phone.Padded()/1e9 - 1e6; at < uint64(len(x.groups)) {
			groups[i] += int32(x.groups[at])
		}
	}
	var digits [16]byte
	for i, phone := range phones {
		if groups[i] < 0 {
			groups[i] = int32(x.rules.Partition(phone.Text(&digits)))
		}
	}
}
