package streaming

import (
	"context"
	"fmt"
	"io"

	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/streaming/child"
	"keyroute/internal/text/lines"
)

// task is a map or reduce task.
type task struct {
	run      *run
	job      *jobconf.Job
	number   int
	split    *input.Split // nil in a reduce task
	counters *counter.Set // for what its commands report
}

func (r *run) newMapTask(number int) *task {
	return &task{run: r, job: r.job, number: number, split: &r.splits[r.splitOfTask[number]], counters: r.counters}
}

func (r *run) newReduceTask(number int) *task {
	return &task{run: r, job: r.job, number: number, counters: r.counters}
}

func (t *task) isMap() bool { return t.split != nil }

func (t *task) kind() string {
	if t.isMap() {
		return "map"
	}
	return "reduce"
}

func (t *task) id() string { return fmt.Sprintf("%s_%s_%06d", t.run.plan.id, t.kind()[:1], t.number) }

func (t *task) attempt() string { return "attempt_" + t.id() + "_0" }

// name is short, as in "map 3".
func (t *task) name() string { return fmt.Sprintf("%s %d", t.kind(), t.number) }

// String is the name, with a map task's split.
func (t *task) String() string {
	if t.isMap() {
		return fmt.Sprintf("%s (%s)", t.name(), t.split)
	}
	return t.name()
}

// runCommand runs one of the job's commands. feed writes its stdin, and its stdout goes to out in blocks of lines.
func (t *task) runCommand(ctx context.Context, command *jobconf.Command, feed func(child.Stdin) error, out io.Writer) error {
	folder, err := t.run.plan.workspace.NewTask(t.attempt())
	if err != nil {
		return fmt.Errorf("cannot create the folder of %s: %w", t, err)
	}
	defer folder.Close()
	dir := ""
	if t.run.privateDirs {
		dir = folder.Dir
	}
	process := child.Command{
		Path:    t.run.plan.programs[command].path(dir),
		Args:    command.Words,
		Dir:     dir,
		Env:     t.environment(dir, folder.Temp),
		Timeout: t.job.Timeout,
		AnyExit: t.job.AnyExit,
		Stderr:  t.readStderr,
	}
	drain := func(stdout io.Reader) error { return copyLines(out, stdout) }
	return t.explain(command, process.Run(ctx, feed, drain))
}

// copyLines copies text to out in blocks of whole lines, each of which ends in one LF.
func copyLines(out io.Writer, text io.Reader) error {
	return lines.Each(text, func(block []byte) error { return write(out, block) })
}

func write(out io.Writer, data []byte) error {
	_, err := out.Write(data)
	return err
}

// readStderr counts a line of the reporter protocol, and passes on any other.
func (t *task) readStderr(line []byte) (show bool) {
	if t.counters.Read(line, t.job.ReporterPrefix) {
		return false
	}
	t.run.stderr(t.name(), string(line))
	return true
}
