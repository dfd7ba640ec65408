// Package traffic is the map and reduce steps of the traffic job.
package traffic

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"

	"keyroute/internal/engine/input"
	"keyroute/internal/engine/tally"
	"keyroute/internal/hadoop/taskenv"
	"keyroute/internal/routing/rules"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/quote"
	"keyroute/internal/text/short"
	"keyroute/internal/traffic/rows"
)

// DefaultMemory is for mapper's sums, about two million phone numbers, and for reducer's ranking.
const DefaultMemory = 128 << 20

// Mapper is the mapper command.
type Mapper struct {
	rows.Layout
	Rules     *rules.Rules
	Memory    int
	NoCombine bool
}

// Run reads the named files, or stdin, and writes each key with its sums.
func (m *Mapper) Run(paths []string, stdout io.Writer) error {
	routing, err := newRouting(m.Rules)
	if err != nil {
		return err
	}
	out := &mapWriter{routing: routing, lineWriter: lineWriter{to: stdout}}
	table := tally.New(m.Width(), m.Memory, routing.partitionOf, out)
	defer table.Close()
	scanner := rows.NewScanner(&m.Layout, table.Add)
	if m.NoCombine {
		scanner = rows.NewScanner(&m.Layout, func(rows *tally.Batch) error { return out.Add(unrouted, rows) })
	}
	err = input.ReadAll(context.Background(), paths, func(text *input.Text) error {
		return scanFile(scanner, text)
	})
	if err != nil {
		return err
	}
	tolerated := int64(0)
	if taskenv.InJob() {
		tolerated = rows.TaskTolerance
		scanner.Report(os.Stderr)
	}
	if err := scanner.CheckUsable(tolerated); err != nil {
		return err
	}
	if scanner.Bad > 0 || !taskenv.InJob() && scanner.Used < scanner.Lines() {
		fmt.Fprintln(os.Stderr, "mapper:", quote.Message(scanner.String()))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return out.Flush()
}

func scanFile(scanner *rows.Scanner, text *input.Text) error {
	place := rows.Place{File: text.Path, Line: 1}
	if file := taskenv.Property("mapreduce.map.input.file"); file != "" && text.Path == input.Stdin.Path {
		place.File = file
		place.SplitStart, _ = strconv.ParseInt(taskenv.Property("mapreduce.map.input.start"), 10, 64)
		if text.WasUTF16 {
			return fmt.Errorf("%s is UTF-16, which Streaming garbles before a mapper sees it: convert it to UTF-8, or use localrun traffic", file)
		}
	}
	return scanner.Read(place, text)
}

// mapWriter writes lines of route field, key and values.
type mapWriter struct {
	routing
	lineWriter
}

// Add writes rows. Those of partition unrouted are routed one by one.
func (w *mapWriter) Add(partition int, rows *tally.Batch) error {
	values, line := make([]uint64, len(rows.Values)), w.pending
	var buffer [16]byte
	for row := range rows.Len() {
		key := rows.Key(row, &buffer)
		if len(w.fields) > 1 && partition == unrouted {
			line = append(line, w.fields[w.partitionOf(key)]...)
		} else if field := w.fields[max(partition, 0)]; field != "" {
			line = append(line, field...)
		}
		rows.Row(row, values)
		line = append(decimal.AppendCells(short.Append(line, key), values), '\n')
	}
	return w.hold(line)
}

const unrouted = -1

// lineWriter buffers lines that are built in place, by appending to pending.
type lineWriter struct {
	to      io.Writer
	pending []byte
}

func (w *lineWriter) hold(pending []byte) error {
	if w.pending = pending; len(w.pending) < 128<<10 {
		return nil
	}
	return w.Flush()
}

func (w *lineWriter) Flush() (err error) {
	if len(w.pending) > 0 {
		_, err = w.to.Write(w.pending)
	}
	w.pending = w.pending[:0]
	return err
}
