package streaming

import (
	"strings"
	"time"
)

const (
	// stallTime is how long a job waits for a pipe before it says so.
	stallTime   = 5 * time.Second
	stalledCure = "start the program that writes to it, and let that close it when it is done"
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
		for {
			before := r.progress.Mapped.Load()
			select {
			case <-stopping:
				return
			case <-time.After(stallTime):
			}
			if r.progress.Mapped.Load() == before && r.progress.ReduceTotal.Load() == 0 {
				r.plan.observer.Warning("no input has come for " + stallTime.String() + " from the pipe " + strings.Join(pipes, " or ") + ": " + stalledCure)
				return
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}
