package child

import "testing"

func TestWidePipesStayWithinTheirBudget(t *testing.T) {
	for commands, want := range map[int]int{1: 1 << 20, 8: 1 << 20, 9: 512 << 10, 64: 128 << 10, 65: 64 << 10, 1024: 64 << 10} {
		if got := pipeSize(commands); got != want {
			t.Errorf("%d commands: got %d bytes, want %d", commands, got, want)
		}
	}
}
