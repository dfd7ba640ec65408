package streaming

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/streaming/child"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
	"keyroute/internal/text/secret"
)

// TaskError is the failure of a task's command.
type TaskError struct {
	Attempt string

	// MachineFault says that the cause is this machine, not the job.
	MachineFault bool
	Failure      *child.Failure
	Tail         []string // the last lines of its stderr

	task    *task
	message string
	// path is the PATH that a replay needs to find the job's programs, or "" if any will do.
	path string
	// replayable is false if the task's input cannot be read again, or if this was its replay.
	replayable bool
}

func (e *TaskError) Error() string { return e.message }

// ReplayCommand returns the line for a shell that runs words, a replay of the task, from the current folder.
// It returns "" if the task cannot be replayed. If secrets is not nil, the line has none of them.
func (e *TaskError) ReplayCommand(words []string, secrets *secret.Set) string {
	dir, dirErr := fspath.Absolute(".")
	self, selfErr := os.Executable()
	if !e.replayable || dirErr != nil || selfErr != nil {
		return ""
	}
	words = slices.Concat([]string{self}, words)
	if e.path != "" {
		words = slices.Insert(words, 0, "env", "PATH="+e.path)
	}
	if secrets != nil {
		dir, words = secrets.Hide(dir), secrets.HideWords(words)
	}
	line := fmt.Sprintf("(%s && %s)", quote.Command("cd", dir), quote.Command(words...))
	if strings.Contains(line, secret.Hidden) {
		line += " # first put the value back in place of " + secret.Hidden
	}
	return line
}

// ReplayIntro leads to a ReplayCommand.
const ReplayIntro = "to replay this task alone, and find the record that it fails on:"

// explain turns a command's failure into a TaskError. Other errors pass through.
func (t *task) explain(command *jobconf.Command, err error, log *stderrLog) error {
	tail, unseen := log.abandon()
	if errors.Is(err, lines.ErrTooLong) {
		return fmt.Errorf("%s: %w", t, err)
	}
	var failure *child.Failure
	if !errors.As(err, &failure) {
		return err
	}
	plan := t.run.plan
	if failure.Starved && t.isMap() && t.split.HasStream() {
		return fmt.Errorf("%s: the input sent nothing for %v (mapreduce.task.timeout): %s", t, t.job.Timeout, stalledCure)
	}
	message := []string{fmt.Sprintf("%s: %s %q %s", t, command.Role, command.Text, failure.What)}
	if failure.OutOfMemory {
		_, explanation := t.containerMiB()
		message = append(message, explanation, t.run.taps.MemoryHint)
	}
	if len(unseen) > 0 {
		message = append(message, "the end of its stderr:")
	}
	for _, line := range unseen {
		message = append(message, "| "+line)
	}
	machineHint := plan.diagnosis.MachineHint(failure, tail, t.run.folder.Dir())
	if machineHint != "" {
		message = append(message, machineHint)
	}
	message = append(message, plan.diagnosis.Hints(command, failure, tail, t.run.PrivateDirs)...)
	if hint := t.toleranceHint(); hint != "" {
		message = append(message, hint)
	}
	return &TaskError{
		task: t, Attempt: t.Attempt, path: plan.diagnosis.PathForReplay(), replayable: t.run.investigate == nil && plan.Stream() == "" && !failure.OutOfMemory,
		MachineFault: machineHint != "", Failure: failure, Tail: tail, message: strings.Join(message, "\n"),
	}
}

// toleranceHint says that a cluster would have gone on, if the job tolerates failed tasks. Otherwise it returns "".
func (t *task) toleranceHint() string {
	propertyName := "mapreduce." + t.Kind + ".failures.maxpercent"
	percent := property.Of(t.job.Properties).Count(propertyName)
	if percent == 0 {
		return ""
	}
	return fmt.Sprintf("a cluster would have gone on without this task's output, if at most %d%% of the %s tasks failed (%s); localrun stops at the first",
		percent, t.Kind, propertyName)
}

// explainShortage adds the cure to an error that says only that this process ran out of files.
func explainShortage(err error, workers int) error {
	if !errors.Is(err, syscall.EMFILE) {
		return err
	}
	return fmt.Errorf("%w\neach of the %d tasks that run at once needs about ten open files: lower -jobs, or raise the limit with ulimit -n", err, workers)
}
