package streaming

import (
	"errors"
	"fmt"
	"strings"

	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/streaming/child"
	"keyroute/internal/text/lines"
)

// TaskError is the failure of a task's command.
type TaskError struct {
	Attempt string
	// Path is the PATH that a replay needs to find the job's programs, or "" if any will do.
	Path    string
	message string
}

func (e *TaskError) Error() string { return e.message }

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
	message := []string{fmt.Sprintf("%s: %s %q %s", t, command.Role, command.Text, failure.What)}
	if len(unseen) > 0 {
		message = append(message, "the end of its stderr:")
	}
	for _, line := range unseen {
		message = append(message, "| "+line)
	}
	if name := t.run.plan.unshippedIn(tail); name != "" && t.run.privateDirs {
		message = append(message, name+" is here but is not shipped, so the task cannot see it: add it to -files")
	}
	if mistake := command.ShellSyntax(); mistake != "" {
		message = append(message, mistake)
	}
	return &TaskError{Attempt: t.attempt(), Path: t.run.plan.pathForReplay(), message: strings.Join(message, "\n")}
}
