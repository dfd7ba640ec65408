package route

import (
	"strings"
	"testing"

	"keyroute/internal/hadoop/keyfield"
	"keyroute/internal/hadoop/partition"
)

func TestPrefixesReachTheirPartitionsAndHoldNoSeparator(t *testing.T) {
	for _, separators := range [][]string{{"\t"}, {"_", "@", "A"}, {"~", "#", "&"}, {"B", "a", "$"}, {"__", "|", "¦"}} {
		spec, err := keyfield.Parse(PrefixRange, separators[0])
		if err != nil {
			t.Fatal(err)
		}
		for _, reducers := range []int{1, 2, 31, 62, 961, 29791, partition.Max} {
			partitionOf := partition.KeyField(spec, reducers)
			prefixes, err := Prefixes(reducers, separators)
			if err != nil {
				t.Fatal(err)
			}
			for want, prefix := range prefixes {
				key := []byte(prefix + "k" + separators[0] + "2")
				if partitionOf(key) != want || !Starts(key) || len(prefix) != Length || strings.ContainsAny(prefix, strings.Join(separators, "")) {
					t.Fatalf("separators %q, %d reducers: %q goes to %d, want %d", separators, reducers, prefix, partitionOf(key), want)
				}
			}
		}
	}
}
