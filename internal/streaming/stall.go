package streaming

import (
	"fmt"
	"strings"
	"time"
)

const (
	// stallSeconds is how long a job waits for a pipe before it says so.
	stallSeconds = 5
	stalledCure  = "start the program that writes to it, and let that close it when it is done"
)

// watchForStall warns once if the job reads a pipe and no input comes, since that
// looks like a hang. It watches until stop is called.
func (r *run) watchForStall() (stop func()) {
	var pipes []string
	for _, file := range r.plan.files {
		if file.Stream {
			pipes = append(pipes, file.Path)
		}
	}
	if len(pipes) == 0 {
		return func() {}
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		if r.awaitStall(stopping) {
			r.plan.observer.Warning(fmt.Sprintf("nothing has been read from the pipe %s for %d seconds: unless a mapper is just slow, %s",
				strings.Join(pipes, " or "), stallSeconds, stalledCure))
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// awaitStall returns true once the map phase has stalled, or false when stopping is closed.
// It counts seconds one at a time, so that a long Ctrl-Z is only one of them.
func (r *run) awaitStall(stopping <-chan struct{}) bool {
	for idle := 0; idle < stallSeconds; {
		before := r.progress.Mapped.Load()
		select {
		case <-stopping:
			return false
		case <-time.After(time.Second):
		}
		idle++
		if r.progress.Mapped.Load() != before || r.progress.ReduceTotal.Load() > 0 {
			idle = 0
		}
	}
	return true
}
