package streaming

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/engine/record"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/streaming/splits"
	"keyroute/internal/streaming/workspace"
)

// task is a map or reduce task.
type task struct {
	record.Task
	run      *run
	job      *jobconf.Job
	split    splits.Split // nil in a reduce task
	counters *counter.Set // for what its commands report
	kept     keptStderr

	writtenLocally int64
	combinerStarts int
}

func (r *run) newMapTask(number int) *task {
	t := r.newTask(record.Map, number)
	t.split = r.Splits[r.splitOfTask[number]]
	t.Split = t.split.String()
	return t
}

func (r *run) newTask(kind string, number int) *task {
	attempt := fmt.Sprintf("attempt_%s_%s_%06d_0", r.plan.id, kind[:1], number)
	return &task{Task: record.Task{Kind: kind, Number: number, Attempt: attempt}, run: r, job: r.job, counters: r.counters}
}

func (t *task) isMap() bool { return t.Kind == record.Map }

// id is the attempt's, without the attempt's own number.
func (t *task) id() string {
	return "task" + strings.TrimSuffix(strings.TrimPrefix(t.Attempt, "attempt"), "_0")
}

// do runs the task's work as an attempt, and records it.
func (t *task) do(ctx context.Context, work func() error) error {
	r := t.run
	return r.timeline.Run(ctx, &t.Task, func() error {
		err := t.withSideFiles(work)
		t.Stderr = t.kept.text(&r.stderrKept, err != nil)
		if t.isMap() {
			r.count("Map input records", t.RecordsIn)
			r.count("Map output records", t.RecordsOut)
		}
		if t.isMap() && err == nil {
			r.progress.Map.Tasks.Add(1)
		}
		return err
	})
}

// withSideFiles calls work, and then publishes the side files of the task's commands.
func (t *task) withSideFiles(work func() error) error {
	r := t.run
	if len(t.job.Commands()) == 0 || !t.isMap() && t.job.Reducer == nil {
		return work() // nothing could write one
	}
	// Hadoop makes the attempt's folder only by opening a part file in it.
	writesPart := !t.isMap() || t.job.Reducers == 0
	if writesPart && !t.job.LazyOutput && !t.job.NullOutput {
		if err := os.MkdirAll(r.folder.AttemptDir(t.Attempt), 0o777); err != nil {
			return err
		}
	}
	return r.folder.Attempt(t.Attempt, work, func(name string) {
		r.meter.find(replacedFile, "several tasks wrote the side file %s, and Hadoop keeps only that of the last to finish: put $mapreduce_task_partition in its name", name)
	})
}

// createKept creates the file that keeps a copy of the task's "in" or "out".
// If the run keeps nothing, what is written to it is dropped.
func (t *task) createKept(suffix string) (io.WriteCloser, error) {
	if t.run.keepDir == "" {
		return notKept{io.Discard}, nil
	}
	name := fmt.Sprintf("%s-%05d.%s", t.Kind, t.Number, suffix)
	return os.OpenFile(fspath.Join(t.run.keepDir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// keepFolder moves what a command has left in its folder to the run's kept files.
func (t *task) keepFolder(command *jobconf.Command, folder workspace.Task) error {
	if t.run.keepDir == "" || folder.Dir == "" {
		return nil
	}
	name := fmt.Sprintf("%s-%05d.%s", t.Kind, t.Number, command.Role)
	if command == t.job.Combiner { // it starts once for each partition
		t.combinerStarts++
		name += fmt.Sprint("-", t.combinerStarts)
	}
	return t.run.plan.workspace.Keep(folder, fspath.Join(t.run.keepDir, name))
}

type notKept struct{ io.Writer }

func (notKept) Close() error { return nil }

// environment returns a command's variables. Of two with one name, the later counts.
func (t *task) environment(dir, temp string) []string {
	inherited := slices.Clone(t.run.Inherited)
	if inherited == nil {
		// Many images set this variable, which makes Python's tasks several times slower. A container would not have it.
		inherited = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "PYTHONUNBUFFERED=") })
	}
	if folder := t.run.FirstOnPath; folder != "" {
		inherited = append(inherited, "PATH="+folder+":"+os.Getenv("PATH"))
	}
	if dir != "" {
		inherited = append(inherited, "PWD="+dir)
	}
	return append(t.job.Environment(t.isMap(), inherited, t.properties()), "TMPDIR="+temp)
}

// properties returns what Hadoop adds to a job's properties on the way to this task.
func (t *task) properties() map[string]string {
	plan := t.run.plan
	own := map[string]string{
		property.JobID: "job_" + plan.id,
		property.Maps:  strconv.Itoa(len(t.run.Splits)),
		property.User:  os.Getenv("USER"),

		"mapreduce.input.fileinputformat.numinputfiles": strconv.Itoa(len(plan.Files)),
		property.OutputDir: plan.uri(cmp.Or(t.job.Output, t.run.folder.Dir())),

		property.TaskID:        t.id(),
		property.AttemptID:     t.Attempt,
		property.TaskPartition: strconv.Itoa(t.Number),
		property.IsMap:         strconv.FormatBool(t.isMap()),
		property.TaskOutputDir: plan.uri(t.run.folder.AttemptDir(t.Attempt)),
	}
	for _, item := range t.job.Shipped {
		list := property.CacheFiles
		if item.Unpack {
			list = property.CacheArchives
		}
		own[list] = strings.TrimPrefix(own[list]+","+plan.uri(item.Path)+"#"+item.Name, ",")
	}
	if t.isMap() {
		first := t.split[0] // a command is started once, so it never learns of a combined split's other files
		own[property.InputFile] = plan.uri(first.Path)
		own[property.InputStart] = strconv.FormatInt(first.Start, 10)
		own[property.InputLength] = strconv.FormatInt(first.Length, 10)
	}
	return own
}
