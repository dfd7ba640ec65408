package route

import (
	"fmt"
	"slices"
	"strings"

	"keyroute/internal/hadoop/partition"
)

// PrefixRange makes KeyFieldBasedPartitioner hash a route that is glued to the key.
const PrefixRange = "-k1.1,1.6"

// markers start a route. They share no character, so three separators leave at least one to use.
var markers = []string{routeMarker, "!#", "%&", "+="}

// Prefixes returns the route of each partition, for gluing to a key. No separator
// can start inside one, so Hadoop finds the key's fields where they were.
// There may be three separators, none of them empty.
func Prefixes(reducers int, separators []string) ([]string, error) {
	var banned string
	for _, separator := range separators {
		banned += separator[:1]
	}
	marker := markers[slices.IndexFunc(markers, func(m string) bool { return !strings.ContainsAny(m, banned) })]
	alphabet := slices.DeleteFunc(append(characters('A', '~'), characters('!', '@')...), func(c byte) bool {
		return strings.IndexByte(banned, c) >= 0
	})

	// With gaps in the alphabet a route cannot be computed as Field does. So this counts
	// through the routes, and keeps the first that reaches each partition.
	prefixes := make([]string, reducers)
	candidate := []byte(marker + routeZero[len(marker):])
	for count, missing := 0, reducers; missing > 0; count++ {
		left := count
		for i := Length - 1; i >= len(marker); i-- {
			candidate[i] = alphabet[left%len(alphabet)]
			left /= len(alphabet)
		}
		if left > 0 {
			return nil, fmt.Errorf("the separators %q leave no route to some of %d reducers: change one of them", separators, reducers)
		}
		if p := partition.OfField(candidate, reducers); prefixes[p] == "" {
			prefixes[p] = string(candidate)
			missing--
		}
	}
	return prefixes, nil
}

func characters(first, last byte) (all []byte) {
	for c := first; c <= last; c++ {
		all = append(all, c)
	}
	return all
}

// Starts reports whether text starts with a route, be it a field or glued to the key.
func Starts(text []byte) bool {
	if len(text) < Length {
		return false
	}
	return text[0] == routeMarker[0] && text[1] == routeMarker[1] || slices.Contains(markers, string(text[:len(routeMarker)]))
}
