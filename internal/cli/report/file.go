package report

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"keyroute/internal/cli/report/page"
	"keyroute/internal/disk/replace"
	"keyroute/internal/engine/record"
	"keyroute/internal/process"
)

// File is the path that -report names. The empty one asks for no report.
type File string

var kind = replace.Kind{Name: "a report", Recognizes: func(file io.Reader) bool {
	text := bufio.NewReader(file)
	start, _ := text.Peek(text.Size()) // a shorter file gives all that it has
	return page.IsPage(start) || record.IsReport(text)
}}

// IsPage reports whether the report is a web page, and not JSON.
func (f File) IsPage() bool { return strings.EqualFold(filepath.Ext(string(f)), ".html") }

// Check fails if the report could not be written, so that a job need not run in vain.
func (f File) Check() error {
	if f == "" {
		return nil
	}
	return explain(kind.Check(string(f)))
}

// WriteJob writes the report of a job that has ended.
func (f File) WriteJob(ctx context.Context, job *record.Job) error {
	alone := &record.Script{Started: job.Started, Seconds: job.Seconds, Succeeded: job.Succeeded, Jobs: []*record.Job{job}}
	return f.write(ctx, job.WriteJSON, alone)
}

// WriteScript writes the report of a script that has ended.
func (f File) WriteScript(ctx context.Context, script *record.Script) error {
	return f.write(ctx, script.WriteJSON, script)
}

// afterSignal is how long a run that has been stopped may take to say so in its report.
const afterSignal = 3 * time.Second

func (f File) write(ctx context.Context, asJSON replace.Fill, asPage *record.Script) error {
	if f == "" {
		return nil
	}
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(process.Interruptible(), afterSignal, context.Cause(ctx))
		defer cancel()
	}
	fill := asJSON
	if f.IsPage() {
		fill = func(out io.Writer) error { return page.Write(out, asPage) }
	}
	return explain(kind.Write(ctx, string(f), fill))
}

func explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("-report: %w", err)
}
