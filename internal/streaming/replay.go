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
// and writes the task's output to out. A reduce task needs the map tasks run first.
func (r *Runner) Replay(ctx context.Context, attempt string, out io.Writer) error {
	isMap, number, err := r.adoptAttempt(attempt)
	if err != nil {
		return err
	}
	return output.Write(ctx, "", func(scratch *output.Folder) error {
		one := r.usualRun()
		one.outputDir = scratch.Dir()
		return one.replay(ctx, scratch, isMap, number, out)
	})
}

func (r *run) replay(ctx context.Context, scratch *output.Folder, isMap bool, number int, out io.Writer) error {
	job := r.engineJob()
	if isMap && r.Reducers == 0 {
		return r.mapOnly(ctx, number, out)
	}
	job.Lazy = true
	job.Map = func(ctx context.Context, runs *shuffle.Shuffle) error {
		if isMap {
			m := r.newMapper(runs)
			defer m.sorter.Close()
			return m.mapTask(ctx, number, out)
		}
		r.log = func(string) {}
		defer func() { r.log = r.Log }()
		return r.mapAll(ctx, runs)
	}
	job.Reduce = func(ctx context.Context, partition int, in *shuffle.Merge, _ io.Writer) error {
		if isMap || partition != number {
			return nil
		}
		return r.reduce(ctx, number, in, out)
	}
	_, err := job.Run(ctx, scratch)
	return err
}

// adoptAttempt reads an id such as attempt_1700000000000_0001_m_000003_0, and takes over its job id.
func (r *Runner) adoptAttempt(attempt string) (isMap bool, number int, err error) {
	if parts := strings.Split(attempt, "_"); len(parts) == 6 && parts[0] == "attempt" {
		tasks := map[string]int{"m": len(r.Splits), "r": r.Reducers}[parts[3]]
		_, idErr := strconv.ParseUint(parts[1]+parts[2], 10, 64)
		if number, err = strconv.Atoi(parts[4]); err == nil && idErr == nil && number >= 0 && number < tasks {
			r.id = parts[1] + "_" + parts[2]
			return parts[3] == "m", number, nil
		}
	}
	return false, 0, process.Usagef("-replay %s names no task of this job: use the id that its failure printed", attempt)
}
