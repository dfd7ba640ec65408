package streaming

import (
	"context"
	"io"
	"strconv"
	"strings"

	"keyroute/internal/engine/output"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/process"
)

// Replay runs the one task that attempt names, with its input and environment,
// and writes the task's output to out. It publishes nothing.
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

func (r *run) replayMap(ctx context.Context, scratch *output.Folder, number int, out io.Writer) error {
	job := r.engineJob(scratch)
	r.stderr = r.plan.observer.TaskStderr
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
		r.stderr = r.plan.observer.TaskStderr
		return r.reduce(ctx, number, in, out)
	}
	_, err := job.Run(ctx, scratch)
	return err
}

// adoptAttempt reads an id such as attempt_1700000000000_0001_m_000003_0, and takes over its job id.
func (p *plan) adoptAttempt(attempt string) (isMap bool, number int, err error) {
	if parts := strings.Split(attempt, "_"); len(parts) == 6 && parts[0] == "attempt" {
		tasks := map[string]int{"m": len(p.splits), "r": p.job.Reducers}[parts[3]]
		_, idErr := strconv.ParseUint(parts[1]+parts[2], 10, 64)
		if number, err = strconv.Atoi(parts[4]); err == nil && idErr == nil && number >= 0 && number < tasks {
			p.id = parts[1] + "_" + parts[2]
			return parts[3] == "m", number, nil
		}
	}
	return false, 0, process.Usagef("-replay %s names no task of this job: use the id that its failure printed", attempt)
}
