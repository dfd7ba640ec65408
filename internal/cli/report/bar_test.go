package report

import (
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"keyroute/internal/engine"
)

// barAfter returns the bar of a phase of four tasks, which began that long ago.
func barAfter(spent time.Duration, tasksDone int64) *bar {
	var phase engine.PhaseProgress
	phase.Expect(4, 0)
	phase.Tasks.Store(tasksDone)
	return &bar{name: "map", phase: &phase, started: time.Now().Add(-spent)}
}

func TestBarLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // the clock stands still
		for _, c := range []struct {
			tasksDone int64
			columns   int
			want      string
		}{
			{0, 40, "map 0/4   0% |                    | 30s"},
			{1, 48, "map 1/4  25% |████            | 30s, 1m30s left"},
			{4, 39, "map 4/4 100% |██████████| 30s, 0s left"},
			{2, 24, "map 2/4  50% |████    |"},
			{2, 8, "map 2/4"},
		} {
			got := barAfter(30*time.Second, c.tasksDone).line(c.columns)
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("%d tasks done, %d columns (-want +got):\n%s", c.tasksDone, c.columns, diff)
			}
		}
	})
}

func TestBarLeavesTheLastColumnFree(t *testing.T) {
	for columns := 1; columns < 200; columns++ {
		for tasksDone := range int64(5) {
			line := barAfter(100*time.Hour, tasksDone).line(columns)
			if utf8.RuneCountInString(line) >= columns {
				t.Errorf("%q does not fit %d columns", line, columns)
			}
		}
	}
}
