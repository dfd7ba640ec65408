package streaming

import (
	"context"
	"io"
	"regexp"
	"strconv"

	"keyroute/internal/engine/output"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/process"
)

// Replay runs the one task that attempt names, with its input and environment,
// and writes the task's output to out. If the task fails, the error
// names the record or key that it fails on. Nothing is published.
func Replay(ctx context.Context, request Request, attempt string, out io.Writer) error {
	p, err := prepare(ctx, request)
	if err != nil {
		return err
	}
	defer p.close()
	isMap, number, err := p.adoptAttempt(attempt)
	if err != nil {
		return err
	}
	return output.Write(ctx, "", func(scratch *output.Folder) error {
		if isMap {
			return p.newRun().replayMap(ctx, scratch, number, out)
		}
		return p.newRun().replayReduce(ctx, scratch, number, out)
	})
}

// startReplay makes the run show its commands' stderr, and search their input if they fail.
func (r *run) startReplay() {
	r.stderr = r.plan.observer.TaskStderr
	r.findsCulprit = true
}

func (r *run) replayMap(ctx context.Context, scratch *output.Folder, number int, out io.Writer) error {
	job := r.engineJob(scratch)
	r.startReplay()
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
	_, err := job.Run(ctx, scratch)
	return err
}

// replayReduce runs every map task, silently, to make the reduce task's input.
func (r *run) replayReduce(ctx context.Context, scratch *output.Folder, number int, out io.Writer) error {
	job := r.engineJob(scratch)
	job.Lazy = true
	job.Reduce = func(ctx context.Context, partition int, in *shuffle.Merge, _ io.Writer) error {
		if partition != number {
			return nil
		}
		r.startReplay()
		return r.reduce(ctx, number, in, out)
	}
	_, err := job.Run(ctx, scratch)
	return err
}

// adoptAttempt reads an id such as attempt_1700000000000_0001_m_000003_0, and takes over its job id.
func (p *plan) adoptAttempt(attempt string) (isMap bool, number int, err error) {
	unknown := process.Usagef("-replay %s names no task of this job: use the id that its failure printed", attempt)
	match := attemptPattern.FindStringSubmatch(attempt)
	if match == nil {
		return false, 0, unknown
	}
	isMap = match[2] == "m"
	tasks := p.job.Reducers
	if isMap {
		tasks = len(p.splits)
	}
	if number, err = strconv.Atoi(match[3]); err != nil || number >= tasks {
		return false, 0, unknown
	}
	p.id = match[1]
	return isMap, number, nil
}

var attemptPattern = regexp.MustCompile(`^attempt_(\d+_\d+)_([mr])_(\d+)_\d+$`)
