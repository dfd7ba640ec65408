package streaming

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/taskenv"
	"keyroute/internal/streaming/child"
	"keyroute/internal/text/lines"
)

// task is a map or reduce task.
type task struct {
	*run
	number   int
	split    *input.Split // nil in a reduce task
	counters *counter.Set
}

func (t *task) kind() string {
	if t.split == nil {
		return "reduce"
	}
	return "map"
}

func (t *task) id() string { return fmt.Sprintf("%s_%s_%06d", t.run.id, t.kind()[:1], t.number) }

func (t *task) attempt() string { return "attempt_" + t.id() + "_0" }

func (t *task) String() string {
	if t.split == nil {
		return fmt.Sprintf("reduce %d", t.number)
	}
	return fmt.Sprintf("map %d (%s)", t.number, t.split)
}

// TaskError is the failure of a task's command.
type TaskError struct {
	Attempt string
	// Path is the PATH that a replay needs to find the job's programs, if they are not in the usual places.
	Path    string
	message string
}

func (e *TaskError) Error() string { return e.message }

// blocks is a source of text: it calls use with each block of lines.
type blocks func(use func(block []byte) error) error

func (b blocks) feed(stdin child.Stdin) error { return b(stdin.Send) }

// pipe returns the output of a command, whose input feed writes.
func (t *task) pipe(ctx context.Context, c *jobconf.Command, feed func(child.Stdin) error) blocks {
	return func(use func([]byte) error) error {
		folder, err := t.space.NewTask(t.attempt())
		if err != nil {
			return fmt.Errorf("cannot create the folder of %s: %w", t, err)
		}
		defer folder.Close()
		dir := ""
		if t.private {
			dir = folder.Dir
		}
		cmd := child.Command{
			Path: t.programs[c].path(dir), Args: c.Words, Dir: dir, Env: t.environment(dir, folder.Temp),
			Timeout: t.Timeout, AnyExit: t.AnyExit, Stderr: t.readStderr,
		}
		err = cmd.Run(ctx, feed, func(stdout io.Reader) error { return lines.Each(stdout, use) })
		return t.explain(c, err)
	}
}

func writeTo(w io.Writer) func([]byte) error {
	return func(block []byte) error {
		_, err := w.Write(block)
		return err
	}
}

func (t *task) readStderr(line []byte) (show bool) {
	if show = !t.counters.Read(line, t.ReporterPrefix); show {
		t.log(string(line))
	}
	return show
}

func (t *task) explain(c *jobconf.Command, err error) error {
	failure, ok := err.(*child.Failure)
	if errors.Is(err, lines.ErrTooLong) {
		return fmt.Errorf("%s: %w", t, err)
	} else if !ok {
		return err
	}
	message := []string{fmt.Sprintf("%s: %s %q %s", t, c.Role, c.Text, failure.What)}
	if len(failure.Tail) > 0 {
		message = append(message, "the end of its stderr:")
	}
	for _, line := range failure.Tail {
		message = append(message, "| "+line)
	}
	if name := t.unshippedIn(failure.Tail); name != "" && t.private {
		message = append(message, name+" is here but is not shipped, so the task cannot see it: add it to -files")
	}
	if mistake := c.ShellSyntax(); mistake != "" {
		message = append(message, mistake)
	}
	return &TaskError{Attempt: t.attempt(), Path: t.unusualPath(), message: strings.Join(message, "\n")}
}

// environment returns a command's variables. Of two with one name, the later counts.
func (t *task) environment(dir, temp string) []string {
	env := os.Environ()
	if dir != "" {
		env = append(env, "PWD="+dir)
	}
	if t.split == nil {
		env = append(env, t.ReduceEnv...)
	} else {
		env = append(env, t.MapEnv...)
	}
	set := func(value string, names ...string) {
		for _, name := range names {
			env = append(env, taskenv.EnvName(name)+"="+value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.Properties)) {
		set(t.Properties[name], name)
	}
	set(strconv.Itoa(len(t.splits)), "mapreduce.job.maps")
	set(strconv.Itoa(len(t.Files)), "mapreduce.input.fileinputformat.numinputfiles")
	set(fileURI(cmp.Or(t.Output, t.outputDir)), "mapreduce.output.fileoutputformat.outputdir")
	set(os.Getenv("USER"), "mapreduce.job.user.name")

	// What belongs to one task has its old name too.
	set("job_"+t.run.id, "mapreduce.job.id", "mapred.job.id")
	set("task_"+t.id(), "mapreduce.task.id", "mapred.tip.id")
	set(t.attempt(), "mapreduce.task.attempt.id", "mapred.task.id")
	set(strconv.Itoa(t.number), "mapreduce.task.partition", "mapred.task.partition")
	set(strconv.FormatBool(t.split != nil), "mapreduce.task.ismap", "mapred.task.is.map")
	set(fileURI(t.outputDir), "mapreduce.task.output.dir", "mapred.work.output.dir")
	if t.split != nil {
		set(fileURI(t.split.Path), "mapreduce.map.input.file", "map.input.file")
		set(strconv.FormatInt(t.split.Start, 10), "mapreduce.map.input.start", "map.input.start")
		set(strconv.FormatInt(t.split.Length, 10), "mapreduce.map.input.length", "map.input.length")
	}
	return slices.Concat(env, []string{"HADOOP_ROOT_LOGGER="}, t.CommandEnv, []string{"TMPDIR=" + temp})
}

func fileURI(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return "file:" + path
}

// kept copies what passes from source to a file, if the user asked for that.
func (t *task) kept(suffix string, source blocks) blocks {
	if t.keepDir == "" {
		return source
	}
	return func(use func([]byte) error) error {
		file, err := os.Create(filepath.Join(t.keepDir, fmt.Sprintf("%s-%05d.%s", t.kind(), t.number, suffix)))
		if err != nil {
			return err
		}
		return cmp.Or(tee(source, file)(use), file.Close())
	}
}

func tee(source blocks, w io.Writer) blocks {
	return func(use func([]byte) error) error {
		return source(func(block []byte) error {
			if _, err := w.Write(block); err != nil {
				return err
			}
			return use(block)
		})
	}
}
