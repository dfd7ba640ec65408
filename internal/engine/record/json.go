package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"slices"
)

// A report is written a task at a time, since all of them might not fit in memory.

const indentStep = "  "

// WriteJSON writes the report of a job.
func (j *Job) WriteJSON(to io.Writer) error { return writeReport(to, j.writeIndented) }

// WriteJSON writes the report of a script.
func (s *Script) WriteJSON(to io.Writer) error {
	return writeReport(to, func(out *bufio.Writer, indent string) error {
		jobs, err := startObject(out, indent, s, "jobs")
		if err != nil {
			return err
		}
		for _, job := range s.Jobs {
			if err := job.Whole().writeIndented(out, jobs.next()); err != nil {
				return err
			}
		}
		jobs.endObject()
		return nil
	})
}

func writeReport(to io.Writer, write func(out *bufio.Writer, indent string) error) error {
	out := bufio.NewWriter(to) // which keeps its first error for Flush
	if err := write(out, ""); err != nil {
		return err
	}
	_ = out.WriteByte('\n')
	return out.Flush()
}

func (j *Job) writeIndented(out *bufio.Writer, indent string) error {
	tasks, err := startObject(out, indent, j, "tasks")
	if err != nil {
		return err
	}
	var indented bytes.Buffer
	err = j.Tasks.EachEncoded(func(encoded []byte) error {
		indented.Reset()
		if err := json.Indent(&indented, encoded, tasks.next(), indentStep); err != nil {
			return err
		}
		_, err := out.Write(indented.Bytes())
		return err
	})
	tasks.endObject()
	return err
}

// openList is the last field of an object that is being written.
type openList struct {
	out      *bufio.Writer
	indent   string // of the object
	hasItems bool
}

// startObject writes the fields of a struct, and opens one more that is a list.
func startObject(out *bufio.Writer, indent string, fields any, listName string) (*openList, error) {
	object, err := json.MarshalIndent(fields, indent, indentStep)
	_, _ = out.Write(bytes.TrimSuffix(object, []byte("\n"+indent+"}")))
	_, _ = out.WriteString(",\n" + indent + indentStep + `"` + listName + `": [`)
	return &openList{out: out, indent: indent}, err
}

// next starts the line of an item, and returns its indent.
func (l *openList) next() (indent string) {
	if l.hasItems {
		_ = l.out.WriteByte(',')
	}
	l.hasItems = true
	indent = l.indent + indentStep + indentStep
	_, _ = l.out.WriteString("\n" + indent)
	return indent
}

func (l *openList) endObject() {
	if l.hasItems {
		_, _ = l.out.WriteString("\n" + l.indent + indentStep)
	}
	_, _ = l.out.WriteString("]\n" + l.indent + "}")
}

// The reports of every release have one of these sets of fields, before any list that could be long.
var (
	fieldsOfJob    = []string{"succeeded", "phases", "slowest_task", "command_cpu_seconds", "localrun_cpu_seconds"}
	fieldsOfScript = []string{"command", "started", "seconds", "status", "succeeded", "jobs"}
)

// IsReport reports whether text starts as the report of a job or script does, in JSON.
func IsReport(text io.Reader) bool {
	const mostRead = 16 << 20
	decoder := json.NewDecoder(io.LimitReader(text, mostRead))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return false
	}
	seen := map[json.Token]bool{}
	isMissing := func(field string) bool { return !seen[field] }
	for decoder.More() {
		field, err := decoder.Token()
		seen[field] = true
		if !slices.ContainsFunc(fieldsOfJob, isMissing) || !slices.ContainsFunc(fieldsOfScript, isMissing) {
			return true
		}
		if err != nil || decoder.Decode(new(json.RawMessage)) != nil {
			return false
		}
	}
	return false
}
