package streaming

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"keyroute/internal/disk/scratch"
	"keyroute/internal/engine/output"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/process"
	"keyroute/internal/streaming/child"
	"keyroute/internal/streaming/splits"
	"keyroute/internal/text/lazy"
)

// Investigator is given a command that has failed. It returns the error to report.
type Investigator func(context.Context, *FailedCommand) error

// FailedCommand is a command that can be run again.
type FailedCommand struct {
	*TaskError
	Command *jobconf.Command
	Split   splits.Split // nil in a reduce task
	// Sent holds the Size bytes that the command was sent.
	Sent io.ReaderAt
	Size int64
	// Retry runs the command silently on other input.
	Retry func(ctx context.Context, text io.Reader, timeout time.Duration) error
}

// RunAlone runs the one task that attempt names, with its input and environment,
// and writes the task's output to out. Nothing is published.
func (p *Plan) RunAlone(ctx context.Context, attempt string, out io.Writer, investigate Investigator) error {
	isMap, number, err := p.adoptAttempt(attempt)
	if err != nil {
		return err
	}
	r := p.newRun(p.AsGiven(), Taps{})
	if err := cmp.Or(r.startKeeping(), p.prepareDebugger()); err != nil {
		return err
	}
	start := func() { r.stderr, r.investigate = p.Observer.TaskStderr, investigate }
	err = output.Write(ctx, "", func(folder *output.Folder) error {
		if isMap {
			start()
			return r.mapAlone(ctx, folder, number, out)
		}
		return r.reduceAlone(ctx, folder, number, out, start)
	})
	r.meter.tellFindings(p)
	return p.blameOrder(ctx, err)
}

// blameOrder adds to the error of a reducer that succeeds if its values come in the order of the input.
func (p *Plan) blameOrder(ctx context.Context, err error) error {
	failed, ok := errors.AsType[*TaskError](err)
	if !ok || failed.task.isMap() || failed.Failure.Status == 0 || failed.MachineFault || failed.HasLeftDebugger() || p.Stream() != "" {
		return err
	}
	inOrder := p.AsGiven()
	inOrder.InputOrder = true
	errInOrder := output.Write(ctx, "", func(folder *output.Folder) error {
		return p.newRun(inOrder, Taps{}).reduceAlone(ctx, folder, failed.task.Number, io.Discard, func() {})
	})
	if errInOrder != nil {
		return err
	}
	return fmt.Errorf("%w\nthe reducer succeeds if the values of a key come in input order, which Hadoop does not keep: "+
		"move what must come first into the key, or collect a key's values before using them", err)
}

// runAndInvestigate runs a command and saves what it is sent, so that one that fails early is searched quickly.
func (t *task) runAndInvestigate(ctx context.Context, command *jobconf.Command, feed child.Feed, out io.Writer) error {
	sent, err := scratch.File()
	if err != nil {
		return err
	}
	defer sent.Close()
	err = t.runChild(ctx, command, feed, sent, out)
	failed, ok := errors.AsType[*TaskError](err)
	if !ok {
		return err
	}
	size, err := sent.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	retry := func(ctx context.Context, text io.Reader, timeout time.Duration) error {
		silent := t.run.plan.newRun(t.run.Variation, Taps{})
		silent.folder, silent.job.Timeout = t.run.folder, timeout
		trial := &task{Task: t.Task, run: silent, job: silent.job, split: t.split, counters: silent.counters}
		return trial.runCommand(ctx, command, func(_ context.Context, stdin child.Stdin) error {
			_, err := io.Copy(stdin, text)
			return err
		}, io.Discard)
	}
	return t.run.investigate(ctx, &FailedCommand{TaskError: failed, Command: command, Split: t.split, Sent: sent, Size: size, Retry: retry})
}

func (r *run) mapAlone(ctx context.Context, folder *output.Folder, number int, out io.Writer) error {
	job := r.engineJob(folder)
	if r.job.Reducers == 0 {
		return r.mapOnly(ctx, number, out)
	}
	job.Lazy = true
	job.Map = func(ctx context.Context, runs *shuffle.Shuffle) error {
		worker := r.newMapWorker(runs)
		defer worker.close()
		worker.echo = out
		return worker.runTask(ctx, r.newMapTask(number))
	}
	job.Reduce = func(context.Context, int, *shuffle.Merge, io.Writer) error { return nil }
	_, err := job.Run(ctx, folder)
	return err
}

// reduceAlone runs every map task, silently, to make the reduce task's input. It then calls start.
func (r *run) reduceAlone(ctx context.Context, folder *output.Folder, number int, out io.Writer, start func()) error {
	job := r.engineJob(folder)
	job.Lazy = true
	job.Reduce = func(ctx context.Context, partition int, in *shuffle.Merge, _ io.Writer) error {
		if partition != number {
			return nil
		}
		start()
		return r.reduce(ctx, number, in, out)
	}
	_, err := job.Run(ctx, folder)
	return err
}

// adoptAttempt reads an id such as attempt_1700000000000_0001_m_000003_0, and takes over its job id.
func (p *Plan) adoptAttempt(attempt string) (isMap bool, number int, err error) {
	unknown := process.Usagef("-replay %s names no task of this job: use the id that its failure printed", attempt)
	match := attemptPattern().FindStringSubmatch(attempt)
	if match == nil {
		return false, 0, unknown
	}
	isMap = match[2] == "m"
	tasks := p.Job.Reducers
	if isMap {
		tasks = len(p.splits)
	}
	if number, err = strconv.Atoi(match[3]); err != nil || number >= tasks {
		return false, 0, unknown
	}
	p.id = match[1]
	return isMap, number, nil
}

var attemptPattern = lazy.Regexp(`^attempt_(\d+_\d+)_([mr])_(\d+)_\d+$`)
