package main

import (
	"context"
	"errors"
	"os"

	"keyroute/internal/cli/report"
	"keyroute/internal/disk/inuse"
	"keyroute/internal/engine/record"
	"keyroute/internal/process"
	"keyroute/internal/streaming/check"
)

// expectation is one --expect of localrun exec.
type expectation struct {
	check.Expect
	written string // a path in HDFS
}

func (e expectation) goldenFile() inuse.File { return inuse.File{Role: "--update of", Path: e.Path} }

func readExpectations(given []string, how check.Expect) (expectations []expectation, err error) {
	for _, text := range given {
		e := expectation{Expect: how}
		if e.written, e.Path = cutExpectation(text); e.written == "" || e.Path == "" {
			return nil, process.Usagef("--expect %s: give a path in HDFS and a local one, as in --expect /out=expected", text)
		}
		if err := e.Ready(); err != nil {
			return nil, err
		}
		expectations = append(expectations, e)
	}
	return expectations, nil
}

// cutExpectation cuts PATH=GOLDEN. Either may hold an =, as day=1 does. So it cuts
// at the first that is followed by something which exists, or else at the last.
func cutExpectation(text string) (written, golden string) {
	for i, c := range text {
		if c != '=' {
			continue
		}
		written, golden = text[:i], text[i+1:]
		if _, err := os.Stat(golden); err == nil {
			break
		}
	}
	return written, golden
}

// grade adds a verdict on each expectation to the script's record.
func (r *scriptRun) grade(ctx context.Context, ran *record.Script, display *report.Display) {
	hasFailed := !ran.Succeeded
	for _, e := range r.expectations {
		note, err := r.judge(ctx, e, hasFailed)
		verdict := record.Expectation{Path: e.written, Golden: e.Path}
		if err != nil {
			verdict.Error, ran.Succeeded = err.Error(), false
		} else {
			display.Printf("%s: %s", e.written, note)
		}
		ran.Expectations = append(ran.Expectations, verdict)
	}
}

func (r *scriptRun) judge(ctx context.Context, e expectation, hasFailed bool) (note string, err error) {
	if e.Updates && hasFailed {
		return "", errors.New(e.Path + " is not updated, since the script or one of its jobs has failed")
	}
	written, err := r.script.Written(ctx, e.written)
	if err == nil && e.Updates {
		err = r.script.Spare(ctx, e.goldenFile())
	}
	if err != nil {
		return "", err
	}
	return e.Judge(ctx, written, r.script.Resources.Memory)
}
