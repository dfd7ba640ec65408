package streaming

import (
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAFailureRepeatsNoLineThatWasShown(t *testing.T) {
	for _, quiet := range []bool{false, true} {
		for _, sizes := range [][2]int{{0, 3}, {3, 2}, {100, 1}, {2, 100}} {
			var all, shown []string
			log := &stderrLog{show: func(line string) bool {
				if !quiet {
					shown = append(shown, line)
				}
				return !quiet
			}}
			addLines := func(n int) {
				for range n {
					all = append(all, strconv.Itoa(len(all)))
					log.add(all[len(all)-1])
				}
			}
			addLines(sizes[0])
			log.flush()
			addLines(sizes[1])
			tail, unseen := log.abandon()
			log.flush() // as a timer that fires late would

			last := all[max(len(all)-tailLines, 0):]
			want := all
			if quiet {
				want = last
			}
			if diff := cmp.Diff(want, slices.Concat(shown, unseen)) + cmp.Diff(last, tail); diff != "" {
				t.Errorf("quiet %v, %v lines: %s", quiet, sizes, diff)
			}
		}
	}
}
