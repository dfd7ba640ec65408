// Package streaming runs a Streaming job on the engine, with a child process for each task.
//
// Run is the way in. It prepares a Plan, runs that once into an unpublished
// folder, tests the output if asked to, and publishes it. Within a task, text moves
// through io.Writers in blocks of whole lines:
//
//	map task     split -> mapper -> collector -> sorter -> (combiner) -> shuffle
//	reduce task  shuffle -> recordReader -> reducer -> joiner -> part file
package streaming

import (
	"context"
	"os"

	"keyroute/internal/disk/inuse"
	"keyroute/internal/engine"
	"keyroute/internal/engine/input"
	"keyroute/internal/engine/output"
	"keyroute/internal/engine/record"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/property"
)

// Request is a job, and how to run it.
type Request struct {
	// Job names local paths. Without an Output, nothing is published.
	Job       *jobconf.Job
	Resources engine.Resources
	Observer  Observer
	// Record is filled in as the job runs. The caller starts and ends it.
	Record *record.Job
	// ID is the job's, such as 1700000000000_0001. If it is empty, the time gives one.
	ID string

	// URI turns an absolute local path into the URI that tasks see. Nil gives file: URIs.
	URI func(path string) string
	// Match resolves each input pattern, if those are not local.
	Match input.Matcher
	// Files, if it is set, is the input, in place of the job's patterns.
	Files []input.File
	// Folders says what tasks see in the folder that they work in.
	Folders Folders
	// Claim says how the output's place is held while the job runs.
	Claim output.Claim

	// Targets are the files that the caller will replace. The job is refused if it uses one.
	Targets inuse.Targets
	// CheckChange, if it is set, may forbid a change to one of the user's files, such as to make a program executable.
	CheckChange func(path string) error

	// Tests must all pass, or nothing is published.
	Tests []Test
	// Keep leaves each map task's output, each reducer's input, and what commands leave in their folders, in a temporary folder.
	Keep bool
}

// Folders is a kind of working folder for tasks.
type Folders int

const (
	// PrivateIfShipping is the current folder for a job that ships nothing, and else as Private.
	PrivateIfShipping Folders = iota
	// Private is a folder for each task with only the shipped files, as on a cluster.
	Private
	// Standalone has the files of the current folder beside the shipped ones, as on Hadoop's local runner.
	Standalone
	// Current is the current folder, for a job that ships nothing and is not meant for a cluster.
	Current
)

// Test judges a job that has run. Package check has them.
type Test interface {
	// Before may refuse the plan, or add to the taps of the run that the user asked for.
	Before(*Plan, *Taps) error
	// After is given that run's record, and the folder of its output.
	After(ctx context.Context, p *Plan, ran *record.Job, outputDir string) error
}

// Observer is told how a job goes. The text that it gets is not yet safe for a terminal.
type Observer interface {
	// Warning reports something that is unlikely to be meant.
	Warning(text string)
	// ClusterWarning predicts a different result on a cluster. It should be shown even to a user who asked for quiet.
	ClusterWarning(text string)
	// Note reports progress, such as a test that has passed.
	Note(text string)
	// Keeping names the folder of Request.Keep.
	Keeping(dir string)
	// Started is called before the first task. stop is called after the last, even if one failed.
	Started(*record.Job, *engine.Progress) (stop func())
	// TaskStderr passes on a line of a command's stderr. Several tasks may call it at once.
	// A line that was shown is not repeated in a TaskError.
	TaskStderr(task, line string) (shown bool)
	// Finished is called when every task has succeeded, before the output is tested and published.
	Finished(*record.Job)
}

// Run runs the job, and publishes its output if every task and every test passes.
//
// A caller can tell these errors apart with errors.As: InputError, output.ExistsError and *TaskError.
func Run(ctx context.Context, request Request) error {
	for name, value := range request.Job.Properties { // some come from files
		request.Record.Secrets.Add(name + "=" + value)
	}
	request.Observer = &warningRecorder{Observer: request.Observer, record: request.Record}
	return explainShortage(runAndPublish(ctx, request), request.Resources.Running())
}

func runAndPublish(ctx context.Context, request Request) error {
	p, err := Prepare(ctx, request)
	if err != nil {
		return err
	}
	defer p.Close()
	// The run that the user asked for is the only one that the observer sees.
	baseline := p.newRun(p.AsGiven(), Taps{})
	baseline.stderr, baseline.timeline.Job = p.Observer.TaskStderr, request.Record
	for _, test := range request.Tests {
		if err := test.Before(p, &baseline.taps); err != nil {
			return err
		}
	}
	return request.Claim.Write(ctx, p.Job.Output, func(folder *output.Folder) error {
		err := baseline.executeObserved(ctx, folder)
		if p.BlamesOrder {
			err = p.blameOrder(ctx, err)
		}
		for _, test := range request.Tests {
			if err == nil {
				err = test.After(ctx, p, request.Record, folder.Dir())
			}
		}
		return err
	})
}

// startKeeping makes the folder of Request.Keep, if that is asked for.
func (r *run) startKeeping() (err error) {
	if !r.plan.request.Keep {
		return nil
	}
	if r.keepDir, err = os.MkdirTemp("", "keyroute-keep-"); err == nil {
		r.plan.Observer.Keeping(r.keepDir)
	}
	return err
}

// executeObserved executes the run, tells the observer, and fills in the record.
func (r *run) executeObserved(ctx context.Context, folder *output.Folder) (err error) {
	p, ran := r.plan, r.plan.request.Record
	if err := r.startKeeping(); err != nil {
		return err
	}
	ran.Shipped = p.workspace.Originals
	ran.ID, ran.Maps, ran.Reducers = "job_"+p.id, len(p.splits), p.Job.Reducers
	ran.Name = p.Job.Properties[property.JobName]
	r.progress.Map.Expect(len(p.splits), input.TotalSize(p.Files))
	stopProgress := p.Observer.Started(ran, r.progress)
	stopWatching := r.watchForStall()
	cpuBefore := ownCPU()
	err = r.execute(ctx, folder)
	stopWatching()
	stopProgress()

	r.summarize(ran, ownCPU()-cpuBefore)
	r.meter.tellFindings(p)
	if err != nil {
		return err
	}
	if skew := describeSkew(ran); skew != "" {
		p.Observer.Warning(skew)
	}
	ran.Advice = append(ran.Advice, p.advise(ran.Phases)...)
	if err := listParts(ctx, ran, folder.Dir()); err != nil {
		return err
	}
	p.Observer.Finished(ran)
	return nil
}
