package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"keyroute/internal/engine"
)

const (
	widestBar    = 52
	narrowestBar = 12
)

// bar draws the progress of one phase. The library only renders it: the Display decides when.
type bar struct {
	name    string
	phase   *engine.PhaseProgress
	started time.Time
}

// line fits a terminal with that many columns. The times go first when it is narrow.
func (b *bar) line(columns int) string {
	// A line that reaches the last column may wrap, and could then not be erased.
	room := max(columns-1, 0)
	state := decor.Statistics{Total: 100, Current: b.phase.Percent(), RequestedWidth: widestBar}
	label := fmt.Sprintf("%s %d/%d %3d%% ", b.name, b.phase.Tasks.Load(), b.phase.TotalTasks.Load(), state.Current)
	if len(label) > room {
		return label[:room]
	}
	times := b.times(state)
	if len(label)+narrowestBar+len(times) > room {
		times = ""
	}
	state.AvailableWidth = room - len(label) - len(times)
	var filled strings.Builder
	style := mpb.BarStyle().Lbound("|").Filler("█").Tip("█").Padding(" ").Rbound("|")
	_ = style.Build().Fill(&filled, state) // a Builder cannot fail
	return label + filled.String() + times
}

// times gives the time spent. The time left follows once a task has ended: a command may read long before it is done.
func (b *bar) times(state decor.Statistics) string {
	spent, _ := decor.NewElapsed(decor.ET_STYLE_GO, b.started).Decor(state)
	if b.phase.Tasks.Load() == 0 || state.Current == 0 {
		return " " + spent
	}
	left, _ := decor.NewAverageETA(decor.ET_STYLE_GO, b.started, nil).Decor(state)
	return fmt.Sprintf(" %s, %s left", spent, left)
}
