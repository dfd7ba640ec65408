// Package traffic is the map and reduce steps of the traffic job.
//
// Mapper reads rows (package rows), sums them, and writes lines. RunReducer parses
// those lines, sums each key's, and hands the sums to Totals, which writes the output.
// Package inprocess joins rows to Totals directly, in one process.
package traffic

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"keyroute/internal/engine/input"
	"keyroute/internal/engine/tally"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/routing/rules"
	"keyroute/internal/text/quote"
	"keyroute/internal/traffic/logs"
	"keyroute/internal/traffic/rows"
)

// DefaultMemory is for mapper's sums, about two million phone numbers, and for reducer's ranking.
const DefaultMemory = 128 << 20

// Mapper is the mapper command.
type Mapper struct {
	Options   rows.Options
	Rules     *rules.Rules
	Memory    int
	NoCombine bool
	Pack      bool
	// ComparesFiles tells the reducers how each file of a Streaming job starts.
	ComparesFiles bool

	writer *mapWriter
}

// Run reads the named files, or stdin, and writes each key with its sums.
func (m *Mapper) Run(paths []string, stdout io.Writer) error {
	if err := checkJobIsVisible(); err != nil {
		return err
	}
	routing, err := m.newRouting()
	if err != nil {
		return err
	}
	schema := SchemaOf(&m.Options)
	writer := &mapWriter{routing: routing, lineBuffer: lineBuffer{out: stdout}, tag: schema.tag(), sums: make([]uint64, schema.width())}
	m.writer = writer
	if m.NoCombine {
		if err := m.scan(paths, writer.addUnsorted); err != nil {
			return err
		}
		return cmp.Or(writer.Flush(), m.Rules.Err())
	}
	var sink tally.Sink = writer
	if m.Pack {
		sink = &packer{mapWriter: writer, textKeys: m.Options.TextKey || m.Options.ByGroup != nil}
	}
	table := tally.New(schema.width(), m.Memory, routing.partitionOf, sink)
	defer table.Close()
	if err := m.scan(paths, table.Add); err != nil {
		return err
	}
	return cmp.Or(table.Flush(), m.Rules.Err())
}

// scan passes the rows of the input to add, and reports what became of its lines.
func (m *Mapper) scan(paths []string, add func(*tally.Batch) error) error {
	files, err := logs.Named(&m.Options, paths)
	if err != nil {
		return err
	}
	scanner := rows.NewScanner(&m.Options, add)
	var total rows.Counts
	err = input.ReadEach(context.Background(), files, func(text *input.Text) error {
		counts, err := m.scanFile(scanner, text)
		if err != nil {
			return err
		}
		return total.AddFile(&m.Options, counts)
	})
	if err != nil {
		return err
	}
	if property.InJob() {
		total.Report(os.Stderr, &m.Options)
	}
	if err := m.Options.Tolerance.Check(&total); err != nil {
		return err
	}
	for _, warning := range total.Warnings(&m.Options) {
		fmt.Fprintln(os.Stderr, "mapper: warning:", quote.Message(warning))
	}
	if total.Bad > 0 || !property.InJob() && total.Used+total.Continued < total.Lines() {
		fmt.Fprintln(os.Stderr, "mapper:", quote.Message(total.String()))
	}
	return nil
}

func (m *Mapper) scanFile(scanner *rows.Scanner, text *input.Text) (*rows.Counts, error) {
	if text.Path == input.Stdin.Path && property.InJob() {
		return m.scanSplit(scanner, text)
	}
	counts, err := scanner.Read(rows.Source{Place: rows.Place{File: text.Path}, HadBOM: text.HadBOM}, text)
	if err != nil {
		return nil, err
	}
	return counts, counts.CheckUsable(text.Path)
}
