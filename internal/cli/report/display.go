// Package report tells the user, on stderr, how a job is going and how it went.
package report

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"keyroute/internal/engine"
	"keyroute/internal/engine/record"
	"keyroute/internal/process"
	"keyroute/internal/text/quote"
)

// eraseRight clears a terminal's line from the cursor on.
const eraseRight = "\x1b[K"

// Display owns stderr while a job runs, so that lines and the progress bar do not mix.
type Display struct {
	mu         sync.Mutex
	out        io.Writer
	quiet      bool
	onTerminal bool
	bar        *bar
}

// NewDisplay returns a Display of stderr. A quiet one shows only what must not be missed.
func NewDisplay(ctx context.Context, quiet bool) *Display {
	if quiet {
		return &Display{out: stderr{ctx}, quiet: true}
	}
	return &Display{out: stderr{ctx}, onTerminal: term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb"}
}

// stderr gives up once the job is stopped, so that a reader who has stalled cannot hold up the clean-up.
type stderr struct{ ctx context.Context }

func (s stderr) Write(text []byte) (int, error) {
	if s.ctx.Err() != nil {
		return 0, s.ctx.Err()
	}
	held := bytes.Clone(text)
	return process.Abandonable(s.ctx, func() (int, error) { return os.Stderr.Write(held) })
}

// Printf writes one message of localrun's own.
func (d *Display) Printf(format string, args ...any) {
	d.write("localrun: " + quote.Message(fmt.Sprintf(format, args...)))
}

// insist is Printf for a message that even a quiet Display shows.
func (d *Display) insist(message string) { d.writeAlways("localrun: " + quote.Message(message)) }

func (d *Display) write(text string) {
	if !d.quiet {
		d.writeAlways(text)
	}
}

func (d *Display) writeAlways(text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.bar != nil {
		text = "\r" + eraseRight + text
	}
	fmt.Fprintln(d.out, text)
}

// Follow shows a job's progress until stop is called: a bar on a terminal, else a line now and then.
func (d *Display) Follow(progress *engine.Progress) (stop func()) {
	show, every := d.showLine, 5*time.Second
	if d.onTerminal {
		show, every = d.showBar, 100*time.Millisecond
	}
	stopShowing := process.Every(every, func() {
		if progress.Reduce.Started() {
			show(record.Reduce, &progress.Reduce)
		} else if progress.Map.Started() {
			show(record.Map, &progress.Map)
		}
	})
	return func() {
		stopShowing()
		d.removeBar()
	}
}

func (d *Display) showLine(name string, phase *engine.PhaseProgress) {
	d.Printf("%s %d%%, %d of %d tasks done", name, phase.Percent(), phase.Tasks.Load(), phase.TotalTasks.Load())
}

func (d *Display) showBar(name string, phase *engine.PhaseProgress) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.bar == nil || d.bar.phase != phase {
		d.bar = &bar{name: name, phase: phase, started: time.Now()}
	}
	// A terminal that was never told its size reports no columns.
	columns, _, _ := term.GetSize(int(os.Stderr.Fd()))
	fmt.Fprint(d.out, "\r"+d.bar.line(cmp.Or(columns, 80))+eraseRight)
}

// removeBar erases the bar even if the job was stopped. It waits only briefly for a terminal that is paused.
func (d *Display) removeBar() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.bar == nil {
		return
	}
	d.bar = nil
	briefly, cancel := context.WithTimeout(context.Background(), time.Second/4)
	defer cancel()
	fmt.Fprint(stderr{briefly}, "\r"+eraseRight)
}
