// Package streaming runs a Streaming job on the engine, with a child process for each task.
//
// Run is the way in. It prepares a plan, runs the plan once into an unpublished
// folder, tests the output if asked to, and publishes it. Within a task, text moves
// through io.Writers in blocks of whole lines:
//
//	map task     split -> mapper -> collector -> sorter -> (combiner) -> shuffle
//	reduce task  shuffle -> recordReader -> reducer -> joiner -> part file
package streaming

import (
	"context"
	"fmt"
	"os"

	"keyroute/internal/engine"
	"keyroute/internal/engine/input"
	"keyroute/internal/engine/output"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/streaming/compare"
)

// Request is a job, and how to run it.
type Request struct {
	// Job names local paths. Without an Output, nothing is published.
	Job       *jobconf.Job
	Resources engine.Resources
	Observer  Observer

	// URI turns an absolute local path into the URI that tasks see. Nil gives file: URIs.
	URI func(path string) string
	// Match resolves each input pattern, if those are not local.
	Match input.Matcher

	// Expect is a folder of part files that the output must equal.
	Expect string
	// Check runs the job again in the other ways that a cluster may.
	Check bool
	// Keep leaves each map task's output and each reducer's input in a temporary folder.
	Keep bool
}

// Run runs the job, and publishes its output if every task and every test passes.
// The summary is never nil: after an error it holds what was done so far.
//
// A caller can tell these errors apart with errors.As: InputError, output.ExistsError and *TaskError.
func Run(ctx context.Context, request Request) (*Summary, error) {
	summary := &Summary{}
	request.Observer = &warningRecorder{Observer: request.Observer, summary: summary}
	if _, err := os.ReadDir(request.Expect); request.Expect != "" && err != nil {
		return summary, fmt.Errorf("-expect: %w", err)
	}
	p, err := prepare(ctx, request)
	if err != nil {
		return summary, err
	}
	defer p.close()
	return summary, output.Write(ctx, p.job.Output, func(folder *output.Folder) error {
		if err := p.runObserved(ctx, folder, summary); err != nil {
			return err
		}
		return p.testOutput(ctx, folder)
	})
}

// runObserved is the run that the user asked for, and the only one that the observer sees.
func (p *plan) runObserved(ctx context.Context, folder *output.Folder, summary *Summary) (err error) {
	r := p.newRun()
	r.counters = &summary.Counters
	r.stderr = p.observer.TaskStderr
	if p.request.Keep {
		if r.keepDir, err = os.MkdirTemp("", "keyroute-keep-"); err != nil {
			return err
		}
		p.observer.Keeping(r.keepDir)
	}
	stop := p.observer.Started(Start{
		JobID: "job_" + p.id, Maps: len(p.splits), Reducers: p.job.Reducers,
		InputBytes: input.TotalSize(p.files), Progress: r.progress,
	})
	cpuBefore := ownCPU()
	summary.Result, err = r.execute(ctx, folder)
	stop()
	summary.Map, summary.Reduce = r.meter.maps, r.meter.reduces
	summary.CommandCPU, summary.OwnCPU = r.meter.commandCPU, ownCPU()-cpuBefore
	if r.meter.memoryWarning != "" {
		p.warnOfCluster(memoryWaiver, r.meter.memoryWarning)
	}
	if err != nil {
		return err
	}
	summary.Advice = p.advise(summary.Map, summary.Reduce)
	if summary.Parts, err = listParts(folder.Dir()); err != nil {
		return err
	}
	p.observer.Finished(summary)
	return nil
}

// testOutput applies the tests that the output must pass before it is published.
func (p *plan) testOutput(ctx context.Context, folder *output.Folder) error {
	if golden := p.request.Expect; golden != "" {
		if err := compare.Expect(ctx, golden, folder.Dir(), p.resources.Memory); err != nil {
			return err
		}
		p.observer.Note("the output equals " + golden)
	}
	if p.request.Check {
		return p.check(ctx, folder)
	}
	return nil
}
