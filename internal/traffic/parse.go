package traffic

import (
	"bytes"
	"errors"
	"fmt"

	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/hadoop/route"
	"keyroute/internal/offheap"
	"keyroute/internal/process"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
	"keyroute/internal/traffic/logs"
	"keyroute/internal/traffic/rows"
)

// lineForm is what a line from mapper says about itself. All lines of an input have the same form and tag.
type lineForm struct {
	routeLength int // of the route field and its tab, or 0
	packed      bool
	width       int // sums for each key
}

// lineParser checks mapper's lines, and passes their rows to a reducer in key order.
type lineParser struct {
	reducer  *reducer
	unpacker unpacker
	files    markedFiles
	beat     func()

	form   lineForm
	tag    string
	values []uint64

	place rows.Place
	index lines.Index
	text  []byte // the index's, with its padding
}

func newLineParser(r *reducer) *lineParser {
	p := &lineParser{reducer: r, unpacker: unpacker{use: r.add}, files: markedFiles{folders: map[string]logs.Folder{}}}
	p.beat = counter.Heartbeat(func() string { return fmt.Sprintf("%d lines read", p.place.Line) })
	return p
}

// lineProblem is an error that the parser gives the place of the current line.
type lineProblem struct{ error }

func badLine(format string, args ...any) error { return lineProblem{fmt.Errorf(format, args...)} }

func (p *lineParser) locate(err error) error {
	if errors.As(err, &lineProblem{}) {
		return &rows.LineError{Place: p.place, Err: err}
	}
	return err
}

func (p *lineParser) read(text *input.Text) error {
	p.place = rows.Place{File: text.Path}
	return lines.Each(text, func(block []byte) error {
		p.beat()
		err := p.readBlock(block)
		// The failure line is never a valid one, so it is looked for only now.
		if err != nil && process.CheckInput(block) != nil {
			return fmt.Errorf("%s: %w", text.Path, process.ErrIncomplete)
		}
		return p.locate(err)
	})
}

func (p *lineParser) finish() error {
	if err := p.files.compare(); err != nil {
		return err
	}
	return p.locate(p.unpacker.flush())
}

func (p *lineParser) close() { p.unpacker.close() }

func (p *lineParser) readBlock(block []byte) error {
	for len(block) > 0 {
		block = p.index.Take(block, '\t')
		p.text = p.index.Text[:len(p.index.Text)+offheap.Padding]
		first := int32(0)
		for _, last := range p.index.Ends {
			p.place.Line++
			if err := p.readLine(p.index.Marks[first : last+1]); err != nil {
				return err
			}
			first = last
		}
	}
	return nil
}

// cell returns the text between two marks.
func (p *lineParser) cell(marks []int32, i int) []byte { return p.text[marks[i]+1 : marks[i+1]] }

// readLine reads the cells between marks.
func (p *lineParser) readLine(marks []int32) error {
	// Streaming ends a line that is all key with a tab.
	for n := len(marks); n > 1 && marks[n-2]+1 == marks[n-1]; n-- {
		marks = marks[:n-1]
	}
	start := marks[0] + 1
	if len(marks) < 3 {
		if line := p.text[start:max(start, marks[len(marks)-1])]; len(bytes.TrimSpace(line)) > 0 {
			return badLine("%s is not a key and values between tabs, as mapper writes them", quote.Excerpt(line))
		}
		return nil
	}

	var form lineForm
	var tag []byte
	if route.IsField(p.cell(marks, 0)) {
		form.routeLength = int(marks[1] - marks[0])
		marks = marks[1:]
	}
	if last := len(marks) - 2; last > 1 && p.text[marks[last]+1] == tagMark {
		tag, marks = p.cell(marks, last), marks[:last+1]
	}
	form.width = len(marks) - 2
	if form.width > 1 && p.text[marks[1]+1] == packMark {
		width, _ := rows.ParseValue(bytes.TrimSuffix(p.cell(marks, 1)[1:], []byte(packSignature)))
		form.packed, form.width = true, int(min(width, lines.MaxCells))
	}
	if form.width == 2 && p.text[marks[1]+1] == fileMark[0] && string(p.cell(marks, 1)) == fileMark {
		return p.files.add(p.cell(marks, 2))
	}
	if form != p.form || string(tag) != p.tag || form.width == 0 {
		if err := p.setForm(form, string(tag)); err != nil {
			return err
		}
	}

	key := p.text[start:marks[1]]
	if form.packed {
		return p.readPacked(key, marks[2:])
	}
	if err := p.readValues(marks[1:]); err != nil {
		return err
	}
	return p.reducer.add(key, p.values)
}

// readValues reads the first cells between marks.
func (p *lineParser) readValues(marks []int32) error {
	for i := range p.values {
		start, stop := marks[i]+1, marks[i+1]
		value, ok := decimal.Parse(p.text[start:], int(stop-start))
		if !ok {
			var problem string
			if value, problem = rows.ParseValue(bytes.Trim(p.text[start:stop], " ")); problem != "" {
				return badLine("column %d, %s, %s: reducer reads what mapper writes", p.columnAt(start), quote.Excerpt(p.text[start:stop]), problem)
			}
		}
		p.values[i] = value
	}
	return nil
}

// columnAt returns the number of the column that starts at an offset.
func (p *lineParser) columnAt(offset int32) int {
	before := p.text[:offset]
	return 1 + bytes.Count(before[bytes.LastIndexByte(before, '\n')+1:], []byte{'\t'})
}

// readPacked reads the rows between marks. keyRange follows the route field, if there is one.
func (p *lineParser) readPacked(keyRange []byte, marks []int32) error {
	cellsPerRow := 1 + p.form.width
	if (len(marks)-1)%cellsPerRow != 0 {
		return badLine("the packed line is cut short")
	}
	if err := p.unpacker.startLine(keyRange); err != nil {
		return err
	}
	for ; len(marks) > 1; marks = marks[cellsPerRow:] {
		if err := p.readValues(marks[1:]); err != nil {
			return err
		}
		if err := p.unpacker.add(keyRange[:p.form.routeLength], p.cell(marks, 0), p.values); err != nil {
			return err
		}
	}
	return nil
}

// setForm takes the form of the first line, and explains how any other differs from it.
func (p *lineParser) setForm(form lineForm, tag string) error {
	switch {
	case form.width == 0:
		return badLine("the line has a key and no values")
	case p.values == nil:
		return p.start(form, tag)
	case form.routeLength != p.form.routeLength:
		return badLine("only some lines have a route field: give every mapper the same --rules")
	case form.packed != p.form.packed:
		return badLine("only some lines are packed: give --pack to every mapper, or to none")
	case tag != p.tag:
		return badLine("the line's tag is %q, but earlier lines have %q: give every mapper the same flags", tag, p.tag)
	}
	return badLine("%d values, but earlier lines have %d: give every mapper the same --values", form.width, p.form.width)
}

func (p *lineParser) start(form lineForm, tag string) error {
	schema := plainSchema(form.width)
	if tag != "" {
		var ok bool
		if schema, ok = parseTag(tag); !ok || schema.width() != form.width {
			return badLine("the last column, %s, is neither a whole number nor a tag that fits the line: reducer reads what mapper writes", quote.Excerpt([]byte(tag)))
		}
	}
	p.form, p.tag, p.values = form, tag, make([]uint64, form.width)
	return p.reducer.start(&form, &schema)
}
