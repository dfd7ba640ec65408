// Package replay runs one task of a job again, and finds the record or the key on which it fails.
package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/process"
	"keyroute/internal/streaming"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// trialTimeout shortens the search for a record on which a command hangs. Half of the trials wait it out.
const trialTimeout = 5 * time.Second

// Run runs the task that attempt names, and writes its output to stdout. If it fails, the error says on what.
func Run(ctx context.Context, request streaming.Request, attempt string) error {
	plan, err := streaming.Prepare(ctx, request)
	if err != nil {
		return err
	}
	defer plan.Close()
	return plan.RunAlone(ctx, attempt, untilClosed{process.Stdout()}, func(ctx context.Context, failed *streaming.FailedCommand) error {
		if failed.HasLeftDebugger() {
			return failed.TaskError
		}
		plan.Observer.Note(fmt.Sprintf("the %s failed again: running it on parts of its input, to find the record", failed.Command.Role))
		c := &culpritFinder{job: plan.Job, FailedCommand: failed}
		search := Search{Input: failed.Sent, Fails: func(text io.Reader) (bool, error) { return c.failsAlike(ctx, text) }}
		culprit, err := c.findCulprit(ctx, search, Span{End: failed.Size})
		if err != nil {
			return fmt.Errorf("%w\nthe search for the record failed: %w", failed.TaskError, err)
		}
		return fmt.Errorf("%w\n%s", failed.TaskError, culprit)
	})
}

// untilClosed lets a replay go on to its verdict after the reader of its output has seen enough.
type untilClosed struct{ out io.Writer }

func (u untilClosed) Write(data []byte) (int, error) {
	if n, err := u.out.Write(data); !errors.Is(err, process.ErrStdoutClosed) {
		return n, err
	}
	return len(data), nil
}

type culpritFinder struct {
	*streaming.FailedCommand
	job *jobconf.Job
}

func (c *culpritFinder) findCulprit(ctx context.Context, search Search, all Span) (string, error) {
	failsAnyway, err := search.Fails(strings.NewReader(""))
	switch {
	case err != nil:
		return "", err
	case failsAnyway:
		return "no single record does it: the " + c.Command.Role + " fails in the same way on empty input", nil
	case all.End == 0:
		return "no single record does it: the " + c.Command.Role + " failed before it was sent any", nil
	case c.Command == c.job.Mapper:
		return c.findRecord(ctx, search, all)
	}
	return c.findKey(search, all)
}

// findRecord names the line of the input file on which the mapper fails.
func (c *culpritFinder) findRecord(ctx context.Context, search Search, all Span) (string, error) {
	span, found, err := search.Narrow(all, nil)
	if err != nil || !found {
		return "no single record does it: the failure needs several records together, or does not depend on the input", err
	}
	record, err := search.FirstLine(span)
	if err != nil || c.job.HasLongRecords() { // the lines that it was sent are not the file's
		return "the mapper fails on this line alone:\n" + showRecord(record), err
	}
	path, line, err := c.Split.Locate(ctx, span.LinesBefore)
	return fmt.Sprintf("the mapper fails on this record alone:\n%s:%d: %s", path, line, showRecord(record)), err
}

// findKey names the key on which a reducer or combiner fails. It narrows the search to
// a first field, since a secondary sort groups by that, then to a whole key, then to a record.
func (c *culpritFinder) findKey(search Search, span Span) (string, error) {
	firstField := func(line []byte) []byte {
		key := c.keyOf(line)
		return key[:lines.KeyCut{Separator: c.job.Cut.Separator}.KeyLength(key)]
	}
	culprit := "no single record does it, and no single key: the failure needs several keys together, or does not depend on the input"
	for _, groupOf := range []Grouping{firstField, c.keyOf, nil} {
		group, found, err := search.Narrow(span, groupOf)
		if err != nil || !found {
			return culprit, err
		}
		span = group
		line, err := search.FirstLine(span)
		if err != nil {
			return "", err
		}
		if groupOf != nil {
			culprit = fmt.Sprintf("the %s fails on the key %s alone", c.Command.Role, quote.Excerpt(groupOf(line)))
		} else {
			culprit += ", and on this record of it:\n" + showRecord(line)
		}
	}
	return culprit, nil
}

// keyOf returns the key of a line that a reducer or combiner reads.
func (c *culpritFinder) keyOf(line []byte) []byte {
	if c.job.ReduceSeparator == "" {
		return line
	}
	cut := c.job.Cut
	if cut.Separator != c.job.ReduceSeparator {
		cut = lines.KeyCut{Separator: c.job.ReduceSeparator}
	}
	return line[:cut.KeyLength(line)]
}

// showRecord returns a record as it is, so that it can be searched for, unless it would be hard to see.
func showRecord(record []byte) string {
	const maxLength = 1000
	text := string(record)
	if len(text) > maxLength || text == "" || strings.TrimSpace(text) != text {
		return quote.Excerpt(record)
	}
	return text
}

// failsAlike runs the command on text, silently, and reports whether it fails as it did before.
func (c *culpritFinder) failsAlike(ctx context.Context, text io.Reader) (bool, error) {
	timeout := c.job.Timeout
	if c.Failure.TimedOut {
		timeout = min(timeout, trialTimeout)
	}
	err := c.Retry(ctx, text, timeout)
	if failed, ok := errors.AsType[*streaming.TaskError](err); ok {
		return resembles(failed, c.TaskError), nil
	}
	return false, err
}

// resembles reports whether two failures seem to have one cause. A part of the input can
// fail for a cause of its own, such as a missing header, and that must not mislead the search.
func resembles(e, other *streaming.TaskError) bool {
	if e.Failure.TimedOut && other.Failure.TimedOut {
		return true
	}
	sameMessage := len(e.Tail) == 0 || lastMessage(e.Tail) == lastMessage(other.Tail)
	return e.Failure.What == other.Failure.What && sameMessage
}

// lastMessage returns the last line of stderr that is not blank, without its
// digits: a message often counts lines, and a trial has other line numbers.
func lastMessage(tail []string) string {
	for _, line := range slices.Backward(tail) {
		if strings.TrimSpace(line) != "" {
			return strings.Join(strings.FieldsFunc(line, unicode.IsDigit), "")
		}
	}
	return ""
}
