package streaming

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/process"
	"keyroute/internal/streaming/child"
)

// meter measures a run's commands, and collects what its tasks find amiss. It is safe for concurrent use.
type meter struct {
	mu         sync.Mutex
	commandCPU time.Duration
	findings   [mistakes]finding
}

// mistake is a kind of thing that may go amiss in many tasks, and gets one warning.
type mistake int

const (
	notText mistake = iota
	malformedCounter
	droppedOutput
	replacedFile
	tooMuchMemory
	debuggerPrompt
	mistakes
)

// finding is the first case of a mistake, and how many there were.
type finding struct {
	first string
	count int
}

func (m *meter) find(kind mistake, format string, args ...any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	found := &m.findings[kind]
	if found.count == 0 {
		found.first = fmt.Sprintf(format, args...)
	}
	found.count++
}

// tellFindings gives the warnings, once no task is running.
func (m *meter) tellFindings(p *Plan) {
	for kind, found := range m.findings {
		switch {
		case found.count == 0:
		case mistake(kind) == tooMuchMemory:
			p.warnOfCluster(AboutMemory, found.first)
		case mistake(kind) == replacedFile:
			p.warnOfCluster(AboutSideFiles, found.first)
		case mistake(kind) == debuggerPrompt:
			p.Observer.ClusterWarning(found.first)
		case found.count == 1:
			p.Observer.Warning(found.first)
		default:
			p.Observer.Warning(fmt.Sprintf("%s (and %d more like it)", found.first, found.count-1))
		}
	}
}

// addCommand records what one of a task's commands used.
func (m *meter) addCommand(t *task, command *jobconf.Command, usage child.Usage) {
	t.PeakBytes = max(t.PeakBytes, usage.PeakMemory)
	if limit, explanation := t.containerMiB(); usage.PeakMemory>>20 > limit {
		m.find(tooMuchMemory, "%s: the %s used %d MiB, and %s", t, command.Role, usage.PeakMemory>>20, explanation)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.commandCPU += usage.CPU
}

const (
	// stallSeconds is how long a job waits for a pipe before it says so.
	stallSeconds = 5
	stalledCure  = "start the program that writes to it, and let that close it when it is done"
)

// watchForStall warns once if the job reads a pipe and no input comes, since that
// looks like a hang. It watches until stop is called.
func (r *run) watchForStall() (stop func()) {
	var pipes []string
	for _, file := range r.plan.Files {
		if file.Stream {
			pipes = append(pipes, file.Path)
		}
	}
	// Seconds are counted one at a time, so that a long Ctrl-Z is only one of them.
	var idle, before int64
	return process.Every(time.Second, func() {
		idle++
		if mapped := r.progress.Map.Bytes.Load(); mapped != before || r.progress.Reduce.Started() {
			idle, before = 0, mapped
		}
		if idle == stallSeconds && len(pipes) > 0 {
			r.plan.Observer.Warning(fmt.Sprintf("nothing has been read from the pipe %s for %d seconds: unless a mapper is just slow, %s",
				strings.Join(pipes, " or "), stallSeconds, stalledCure))
			pipes = nil
		}
	})
}
