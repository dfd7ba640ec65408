package route

import (
	"testing"

	"keyroute/internal/hadoop/keyfield"
	"keyroute/internal/hadoop/partition"
)

func TestRouteReachesEveryPartition(t *testing.T) {
	spec, _ := keyfield.Parse("-k1,1", "\t")
	counts := []int{31 * 31 * 31, partition.Max}
	for reducers := 1; reducers <= 2000; reducers++ {
		counts = append(counts, reducers)
	}
	for _, reducers := range counts {
		partitionOf := partition.KeyField(spec, reducers)
		for p := range reducers {
			field := Field(p, reducers)
			if got := partitionOf([]byte(field + "\t13800001931")); got != p || !IsField([]byte(field)) {
				t.Fatalf("Field(%d, %d) = %q goes to %d", p, reducers, field, got)
			}
		}
	}
}
