package streaming

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"keyroute/internal/hadoop/counter"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/streaming/child"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// runCommand runs one of the job's commands. feed writes its stdin, and its stdout goes to out in blocks of lines.
func (t *task) runCommand(ctx context.Context, command *jobconf.Command, feed child.Feed, out io.Writer) error {
	if t.run.investigate != nil {
		return t.runAndInvestigate(ctx, command, feed, out)
	}
	return t.runChild(ctx, command, feed, nil, out)
}

// runChild runs the command once, in a fresh folder. stdinCopy, if not nil, gets a copy of its input.
func (t *task) runChild(ctx context.Context, command *jobconf.Command, feed child.Feed, stdinCopy, out io.Writer) error {
	plan := t.run.plan
	folder, err := plan.workspace.NewTask(t.Attempt, t.run.PrivateDirs)
	if err != nil {
		return fmt.Errorf("cannot create the folder of %s; free some space or set TMPDIR: %w", t, err)
	}
	defer plan.workspace.EndTask(folder)
	dir := folder.Dir
	log := &stderrLog{show: func(line string) bool { return t.run.stderr(t.Name(), line) }}
	process := child.Command{
		Path:        plan.diagnosis.Programs[command].Path(dir),
		Args:        command.Words,
		Dir:         dir,
		Env:         t.environment(dir, folder.Temp),
		Timeout:     t.job.Timeout,
		AnyExit:     t.job.AnyExit,
		Concurrency: plan.Resources.Running(),
		Stderr:      func(line []byte) error { return t.readStderr(line, log) },
		StdinCopy:   stdinCopy,
	}
	if ran := plan.request.Record; ran != nil {
		process.CutStderr = ran.Secrets.CutBefore
	}
	if plan.bypassesWrapper && command == t.job.Reducer {
		_, own := command.Unwrap()
		process.Path, process.Env = plan.diagnosis.Wrapped[command].Path(dir), plan.restored.Apply(process.Env)
		process.Args = slices.Concat([]string{process.Path}, own[1:])
	}
	if words := t.run.Words[command]; words != nil {
		process.Path, process.Args = words[0], words
	}
	if t.run.taps.MemoryHint != "" {
		process.MemoryMiB, _ = t.containerMiB()
	}
	t.allowDebugger(&process)
	out = t.watchForPrompt(command, out)
	usage, err := process.Run(ctx, feed, func(stdout io.Reader) error { return copyLines(out, stdout) })
	t.run.meter.addCommand(t, command, usage)
	err = cmp.Or(err, t.keepFolder(command, folder))
	if err != nil {
		return t.explain(command, err, log)
	}
	log.flush()
	return nil
}

// readStderr counts a line of the reporter protocol, and logs any other.
func (t *task) readStderr(line []byte, log *stderrLog) error {
	isProtocol, err := t.counters.Read(line, t.job.ReporterPrefix, t.job.CounterLimits)
	switch {
	case errors.Is(err, counter.ErrMalformed):
		t.run.meter.find(malformedCounter, "%s wrote %s, which Hadoop cannot parse and does not count: write %scounter:GROUP,NAME,N with a whole number, and no comma in the names",
			t.Name(), quote.Excerpt(line), t.job.ReporterPrefix)
	case err != nil:
		return fmt.Errorf("%s: %w", t, err)
	case !isProtocol:
		log.add(string(line))
		t.kept.add(line)
	}
	return nil
}

// copyLines copies text to out in blocks of whole lines, each of which ends in one LF.
func copyLines(out io.Writer, text io.Reader) error {
	return lines.Each(text, func(block []byte) error { return write(out, block) })
}

func write(out io.Writer, data []byte) error {
	_, err := out.Write(data)
	return err
}
