// Package page draws the record of a script, or of one job, as a web page that needs no other file and runs no code.
package page

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io"

	"github.com/dustin/go-humanize"

	"keyroute/internal/engine/record"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/quote"
)

//go:embed *.html
var templates embed.FS

// A page shows only the top of a long list. The report in JSON has it all.
const (
	shownTasks    = 5
	shownReducers = 20
	shownGroups   = 100
	shownInputs   = 1000
)

// IsPage reports whether a file that starts so is a page that Write wrote.
func IsPage(start []byte) bool {
	return bytes.HasPrefix(start, []byte("<!doctype html>")) && bytes.Contains(start, []byte("\n<title>localrun: "))
}

// Write writes the page. It reads one job's record at a time.
func Write(out io.Writer, script *record.Script) error {
	page, err := template.New("page.html").Funcs(template.FuncMap{
		"text":    quote.Lines,
		"command": func(words []string) string { return quote.Command(words...) },
		"count":   humanize.Comma,
		"grouped": func(n json.Number) string { return decimal.WithCommas(string(n)) },
		"bytes":   func(n int64) string { return humanize.Bytes(uint64(n)) },
		"seconds": seconds,
		"percent": func(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) },
	}).ParseFS(templates, "*.html")
	if err != nil {
		return err
	}
	view := scriptView{Script: script}
	for i, job := range script.Jobs {
		view.Jobs = append(view.Jobs, jobView{job, i + 1, script})
	}
	return page.Execute(out, view)
}

func seconds(s float64) string {
	if s < 0.01 {
		return fmt.Sprintf("%.1f ms", 1000*s)
	}
	if s < 1 {
		return fmt.Sprintf("%.0f ms", 1000*s)
	}
	return fmt.Sprintf("%.1f s", s)
}

type scriptView struct {
	*record.Script
	Jobs []jobView
}

type jobView struct {
	*record.Job
	Number int
	script *record.Script
}

// Tone is the class that colours the job.
func (j jobView) Tone() string {
	switch {
	case !j.Succeeded:
		return "bad"
	case len(j.Warnings) > 0:
		return "warn"
	}
	return "good"
}

// IsOpen keeps a long script's page short: only its troubles are unfolded.
func (j jobView) IsOpen() bool { return j.Tone() != "good" || len(j.script.Jobs) <= 5 }

// Span places the job within its script's time.
func (j jobView) Span() span {
	return spanOf(j.Started.Sub(j.script.Started).Seconds(), j.Seconds, j.script.Seconds)
}

// Details reads the rest of the job's record.
func (j jobView) Details() (details jobDetails, err error) {
	j.Job = j.Whole()
	details.jobView = j
	details.Summary, err = summarize(j.Job)
	return details, err
}

type jobDetails struct {
	jobView
	Summary taskSummary
}

func (j jobDetails) Counters() []record.CounterGroup { return j.CounterGroups(counter.Framework) }
