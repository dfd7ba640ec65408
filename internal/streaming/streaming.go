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
	"errors"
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
	// Standalone lets tasks see the files of the current folder beside the shipped ones, as Hadoop's local runner does.
	Standalone bool

	// Expect is what the output must equal: a folder of part files, or one file of all the lines in any order.
	Expect string
	// Unordered compares a folder, too, by its lines in any order.
	Unordered bool
	// Check runs the job again in the other ways that a cluster may.
	Check bool
	// Allow names the Waivers of the check.
	Allow []string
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
	err := runAndPublish(ctx, request, summary)
	return summary, explainShortage(err, request.Resources.Running())
}

func runAndPublish(ctx context.Context, request Request, summary *Summary) error {
	if err := checkAllowed(request.Allow); err != nil {
		return err
	}
	if _, err := os.Stat(request.Expect); request.Expect != "" && err != nil {
		return fmt.Errorf("-expect: open %s: %w", request.Expect, errors.Unwrap(err))
	}
	p, err := prepare(ctx, request)
	if err != nil {
		return err
	}
	defer p.close()
	baseline, err := p.newBaseline(summary)
	if err != nil {
		return err
	}
	return output.Write(ctx, p.job.Output, func(folder *output.Folder) error {
		if err := baseline.executeObserved(ctx, folder, summary); err != nil {
			return err
		}
		if request.Expect != "" {
			if err := p.expect(ctx, folder); err != nil {
				return err
			}
		}
		if request.Check {
			return p.check(ctx, baseline)
		}
		return nil
	})
}

// newBaseline returns the run that the user asked for. It is the only one that the observer sees.
func (p *plan) newBaseline(summary *Summary) (*run, error) {
	r := p.newRun()
	r.counters = &summary.Counters
	r.stderr = p.observer.TaskStderr
	if !p.request.Check {
		return r, nil
	}
	r.digest = &compare.Digest{}
	r.routeWatch = newRouteWatch(p.job)
	return r, checkRereadable(p.files)
}

// executeObserved executes the run, tells the observer, and fills in summary.
func (r *run) executeObserved(ctx context.Context, folder *output.Folder, summary *Summary) (err error) {
	p := r.plan
	if p.request.Keep {
		if r.keepDir, err = os.MkdirTemp("", "keyroute-keep-"); err != nil {
			return err
		}
		p.observer.Keeping(r.keepDir)
	}
	stopProgress := p.observer.Started(Start{
		JobID: "job_" + p.id, Maps: len(p.splits), Reducers: p.job.Reducers,
		InputBytes: input.TotalSize(p.files), Progress: r.progress,
	})
	stopWatching := r.watchForStall()
	cpuBefore := ownCPU()
	err = r.execute(ctx, folder)
	stopWatching()
	stopProgress()

	summary.Result = r.result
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

// expect compares the output with the golden file or folder.
func (p *plan) expect(ctx context.Context, folder *output.Folder) error {
	golden := p.request.Expect
	compareWith := compare.ExpectLines
	if info, err := os.Stat(golden); err == nil && info.IsDir() && !p.request.Unordered {
		compareWith = compare.ExpectParts
	}
	if err := compareWith(ctx, golden, folder.Dir(), p.resources.Memory); err != nil {
		return err
	}
	p.observer.Note("the output equals " + golden)
	return nil
}
