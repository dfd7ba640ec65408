package traffic

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestRankingOfLongKeysLeavesTheHeap(t *testing.T) {
	const top, memory = 500, 1 << 20
	r := newRanking(top, memory)
	defer r.close()
	if r.sorted != nil {
		t.Fatal("so short a list should start on the heap")
	}
	keyOf := func(score uint64) string { return fmt.Sprint(score, strings.Repeat("k", 1000)) }
	for i := range uint64(3000) {
		score := i * 7 % 3000
		if err := r.add(score, []byte(keyOf(score)), []uint64{score}); err != nil {
			t.Fatal(err)
		}
		if held := len(r.best) * 1000; held > memory/4 {
			t.Fatalf("%d bytes of keys are on the heap", held)
		}
	}
	next := uint64(2999)
	err := r.each(context.Background(), make([]uint64, 1), func(key []byte, sums []uint64) error {
		if string(key) != keyOf(next) || !slices.Equal(sums, []uint64{next}) {
			return fmt.Errorf("got %.9s with %d, want %d", key, sums, next)
		}
		next--
		return nil
	})
	if err != nil || next != 2999-top {
		t.Errorf("stopped before %d: %v", next, err)
	}
}
