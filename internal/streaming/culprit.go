package streaming

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	"keyroute/internal/hadoop/counter"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/streaming/bisect"
	"keyroute/internal/streaming/child"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// This file finds the record, or the key, on which a replayed command fails.

// trialTimeout shortens the search for a record on which a command hangs. Half of the trials wait it out.
const trialTimeout = 5 * time.Second

// runAndFindCulprit runs a command and saves what it is sent. If it fails, its error says on what.
// Only what it was sent is searched, so a command that fails early is searched quickly.
func (t *task) runAndFindCulprit(ctx context.Context, command *jobconf.Command, feed child.Feed, out io.Writer) error {
	sent, err := t.run.plan.workspace.NewFile()
	if err != nil {
		return err
	}
	defer sent.Close()
	err = t.runChild(ctx, command, feed, sent, out)
	var failed *TaskError
	if !errors.As(err, &failed) {
		return err
	}
	size, err := sent.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	t.run.plan.observer.Note(fmt.Sprintf("the %s failed again: running it on parts of its input, to find the record", command.Role))
	search := bisect.Search{Input: sent, Fails: func(text io.Reader) (bool, error) { return t.failsAlike(ctx, command, text, failed) }}
	culprit, err := t.findCulprit(ctx, command, search, bisect.Span{End: size})
	if err != nil {
		return fmt.Errorf("%w\nthe search for the record failed: %w", failed, err)
	}
	return fmt.Errorf("%w\n%s", failed, culprit)
}

func (t *task) findCulprit(ctx context.Context, command *jobconf.Command, search bisect.Search, all bisect.Span) (string, error) {
	failsAnyway, err := search.Fails(strings.NewReader(""))
	switch {
	case err != nil:
		return "", err
	case failsAnyway:
		return "no single record does it: the " + command.Role + " fails in the same way on empty input", nil
	case all.End == 0:
		return "no single record does it: the " + command.Role + " failed before it was sent any", nil
	case command == t.job.Mapper:
		return t.findRecord(ctx, search, all)
	}
	return t.findKey(command, search, all)
}

// findRecord names the line of the input file on which the mapper fails.
func (t *task) findRecord(ctx context.Context, search bisect.Search, all bisect.Span) (string, error) {
	span, found, err := search.Narrow(all, nil)
	if err != nil || !found {
		return "no single record does it: the failure needs several records together, or does not depend on the input", err
	}
	record, err := search.FirstLine(span)
	if err != nil {
		return "", err
	}
	path, line, err := t.split.locate(ctx, span.LinesBefore)
	return fmt.Sprintf("the mapper fails on this record alone:\n%s:%d: %s", path, line, showRecord(record)), err
}

// findKey names the key on which a reducer or combiner fails. It narrows the search to
// a first field, since a secondary sort groups by that, then to a whole key, then to a record.
func (t *task) findKey(command *jobconf.Command, search bisect.Search, span bisect.Span) (string, error) {
	firstField := func(line []byte) []byte {
		key := t.keyOf(line)
		return key[:lines.KeyCut{Separator: t.job.Cut.Separator}.KeyLength(key)]
	}
	culprit := "no single record does it, and no single key: the failure needs several keys together, or does not depend on the input"
	for _, groupOf := range []bisect.Grouping{firstField, t.keyOf, nil} {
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
			culprit = fmt.Sprintf("the %s fails on the key %s alone", command.Role, quote.Excerpt(groupOf(line)))
		} else {
			culprit += ", and on this record of it:\n" + showRecord(line)
		}
	}
	return culprit, nil
}

// keyOf returns the key of a line that a reducer or combiner reads.
func (t *task) keyOf(line []byte) []byte {
	if t.job.ReduceSeparator == "" {
		return line
	}
	cut := t.job.Cut
	if cut.Separator != t.job.ReduceSeparator {
		cut = lines.KeyCut{Separator: t.job.ReduceSeparator}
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
func (t *task) failsAlike(ctx context.Context, command *jobconf.Command, text io.Reader, before *TaskError) (bool, error) {
	job := *t.job
	if before.failure.TimedOut {
		job.Timeout = min(job.Timeout, trialTimeout)
	}
	silent := t.run.plan.newRun()
	silent.outputDir = t.run.outputDir
	trial := &task{run: silent, job: &job, number: t.number, split: t.split, counters: &counter.Set{}}
	feed := func(_ context.Context, stdin child.Stdin) error {
		_, err := io.Copy(stdin, text)
		return err
	}
	err := trial.runCommand(ctx, command, feed, io.Discard)
	var failed *TaskError
	if !errors.As(err, &failed) {
		return false, err
	}
	return failed.resembles(before), nil
}

// resembles reports whether two failures seem to have one cause. A part of the input can
// fail for a cause of its own, such as a missing header, and that must not mislead the search.
func (e *TaskError) resembles(other *TaskError) bool {
	if e.failure.TimedOut && other.failure.TimedOut {
		return true
	}
	sameMessage := len(e.tail) == 0 || lastMessage(e.tail) == lastMessage(other.tail)
	return e.failure.What == other.failure.What && sameMessage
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
