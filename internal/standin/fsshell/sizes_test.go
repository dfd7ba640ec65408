package fsshell

import (
	"math"
	"testing"
)

func TestHumanSize(t *testing.T) {
	for size, want := range map[int64]string{
		0: "0", 1023: "1023", 1024: "1 K", 1025: "1.0 K", 1280: "1.3 K",
		1<<20 - 1: "1.0 M", 1 << 20: "1 M", 3 << 29: "1.5 G", math.MaxInt64: "8.0 E",
	} {
		if got := humanSize(size); got != want {
			t.Errorf("humanSize(%d) = %q, want %q", size, got, want)
		}
	}
}
