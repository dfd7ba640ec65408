package streaming

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"keyroute/internal/engine/input"
	"keyroute/internal/engine/record"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/streaming/compare"
)

// summarize adds what the run has measured to its record.
func (r *run) summarize(ran *record.Job, ownCPU time.Duration) {
	r.timeline.End()
	for name, value := range r.counters.Totals() {
		ran.Count(name.Group, name.Counter, value)
	}
	ran.ReducerRecords = append(ran.ReducerRecords, r.result.Records...)
	ran.SpilledBytes = r.result.Spilled
	commandCPU := r.meter.commandCPU
	ran.CommandSeconds, ran.OwnSeconds = commandCPU.Seconds(), ownCPU.Seconds()
	ran.CommandShare = float64(commandCPU) / float64(max(commandCPU+ownCPU, 1))
}

// ownCPU returns the processor time of this process so far, without its children.
func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func listParts(ctx context.Context, ran *record.Job, dir string) error {
	files, err := compare.Files(ctx, dir)
	for _, file := range files {
		ran.Parts = append(ran.Parts, record.Part{Name: file.Name, Bytes: file.Size})
	}
	return err
}

// advise names the property to raise for each phase that left cores idle.
func (p *Plan) advise(phases record.Phases) (advice []string) {
	cores := min(p.Resources.Running(), runtime.GOMAXPROCS(0))
	if leftIdle(phases.Map, cores) {
		cure := "raise mapreduce.job.maps"
		if p.Job.LinesPerMap > 0 {
			cure = "lower " + property.LinesPerMap
		} else if !slices.ContainsFunc(p.Files, input.File.Splittable) {
			cure = "this input cannot be split, so mapreduce.job.maps will not help: store it as more files, or as bzip2"
		}
		advice = append(advice, describeIdle(record.Map, phases.Map, cores)+": "+cure)
	}
	if leftIdle(phases.Reduce, cores) {
		advice = append(advice, describeIdle(record.Reduce, phases.Reduce, cores)+": raise mapreduce.job.reduces")
	}
	return advice
}

// leftIdle reports whether the phase was long enough to matter, and left a third of the cores without a task.
func leftIdle(phase record.Phase, cores int) bool {
	return phase.Seconds >= 0.25 && phase.BusyCores() < float64(cores)*2/3
}

func describeIdle(name string, phase record.Phase, cores int) string {
	return fmt.Sprintf("the %s phase kept %.1f of %d cores busy", name, phase.BusyCores(), cores)
}

// warningRecorder is an Observer that also adds each warning to a record.
type warningRecorder struct {
	Observer
	mu     sync.Mutex
	record *record.Job
}

func (w *warningRecorder) Warning(text string) {
	w.add(text)
	w.Observer.Warning(text)
}

func (w *warningRecorder) ClusterWarning(text string) {
	w.add(text)
	w.Observer.ClusterWarning(text)
}

func (w *warningRecorder) add(text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.record.Warnings = append(w.record.Warnings, text)
}
