package traffic

import (
	"bytes"
	"fmt"
	"slices"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/fastbytes"
	"keyroute/internal/text/lines"
	"keyroute/internal/traffic/rows"
)

// ByTotal is the Rank that orders by the sum of all values.
const ByTotal = -1

// Style is the form of an output line.
type Style int

// The styles.
const (
	TSV    Style = iota
	CSV          // for spreadsheets
	RawCSV       // for databases
	Labelled
)

// IsCSV reports whether the style has commas and a header.
func (s Style) IsCSV() bool { return s == CSV || s == RawCSV }

// Format says how totals are written.
type Format struct {
	Rank    int // 0 for key order, ByTotal, or the number of a value
	Top     int // 0 for all
	NoTotal bool
	Style   Style
}

// Ranked reports whether the lines leave key order.
func (f *Format) Ranked() bool { return f.Rank != 0 || f.Top != 0 }

// Check fails if rows of some schema have no value to rank by.
func (f *Format) Check(s *Schema) error {
	if width := s.width(); f.Rank > width {
		return fmt.Errorf("--rank %d, but a row has %d values: give 1 to %d, or total", f.Rank, width, width)
	}
	return nil
}

// Header returns what stands above the first line of a file. A spreadsheet needs the BOM to read UTF-8.
func (f *Format) Header(s *Schema) []byte {
	names := slices.Concat(s.keys, f.numberNames(s))
	switch f.Style {
	case CSV:
		return append(csv.AppendLine(slices.Clone(lines.BOM), names), '\n')
	case RawCSV:
		var header []byte
		for _, name := range names {
			header = append(csv.AppendCell(header, []byte(name)), ',')
		}
		return append(header[:len(header)-1], '\n')
	}
	return nil
}

// numberNames returns the names of the columns after the key: values, total, count.
func (f *Format) numberNames(s *Schema) []string {
	names := slices.Clone(s.values)
	if !f.NoTotal {
		names = append(names, rows.TotalName)
	}
	if s.counted {
		names = append(names, rows.CountName)
	}
	return names
}

// lineFormatter appends output lines in one style.
type lineFormatter struct {
	style                 Style
	keyNames, numberNames []string
	places                []int // of each number
	hasPlaces             bool
	isPlain               bool // TSV, with a key of one part and whole numbers
}

func newLineFormatter(f *Format, s *Schema) lineFormatter {
	l := lineFormatter{style: f.Style, keyNames: s.keys, numberNames: f.numberNames(s)}
	l.places, l.hasPlaces = slices.Repeat([]int{s.decimals}, len(l.numberNames)), s.decimals > 0
	if s.counted {
		l.places[len(l.places)-1] = 0
	}
	l.isPlain = f.Style == TSV && len(s.keys) == 1 && !l.hasPlaces
	// Labelled lines have the names that this job gives them in Java.
	if !s.tagged {
		l.keyNames = []string{"phone"}
	}
	if slices.Equal(s.values, []string{"up", "down"}) {
		copy(l.numberNames, []string{"upStream", "downStream"})
	}
	return l
}

func (l *lineFormatter) append(line, key []byte, numbers []uint64) []byte {
	switch {
	case l.style.IsCSV():
		line = l.appendCSV(line, key, numbers)
	case l.style == Labelled:
		line = l.appendLabels(l.appendKey(line, key), key, numbers)
	case l.hasPlaces:
		line = l.appendNumbers(l.appendKey(line, key), '\t', numbers)
	default:
		line = decimal.AppendCells(l.appendKey(line, key), numbers)
	}
	return append(line, '\n')
}

// appendKey appends the parts of a key, with tabs between them.
func (l *lineFormatter) appendKey(line, key []byte) []byte {
	at := len(line)
	line = fastbytes.Append(line, key)
	for range len(l.keyNames) - 1 {
		if i := bytes.IndexByte(line[at:], rows.KeyJoiner); i >= 0 {
			at += i
			line[at] = '\t'
		}
	}
	return line
}

// cutPart returns a part of a key, given the key from that part on, and the parts after it.
func (l *lineFormatter) cutPart(index int, key []byte) (part, rest []byte) {
	if index == len(l.keyNames)-1 {
		return key, nil
	}
	part, rest, _ = bytes.Cut(key, []byte{rows.KeyJoiner})
	return part, rest
}

func (l *lineFormatter) appendCSV(line, key []byte, numbers []uint64) []byte {
	for i := range l.keyNames {
		var part []byte
		part, key = l.cutPart(i, key)
		if l.style == CSV {
			line = csv.AppendText(line, part)
		} else {
			line = csv.AppendCell(line, part)
		}
		line = append(line, ',')
	}
	return l.appendNumbers(line[:len(line)-1], ',', numbers)
}

// appendNumbers appends each number after a separator.
func (l *lineFormatter) appendNumbers(line []byte, separator byte, numbers []uint64) []byte {
	for i, number := range numbers {
		line = decimal.AppendScaled(append(line, separator), number, l.places[i])
	}
	return line
}

func (l *lineFormatter) appendLabels(line, key []byte, numbers []uint64) []byte {
	const between = ", "
	line = append(line, "\t["...)
	for i, name := range l.keyNames {
		var part []byte
		part, key = l.cutPart(i, key)
		line = append(append(line, name...), '=')
		line = append(append(line, part...), between...)
	}
	for i, name := range l.numberNames {
		line = append(append(line, name...), '=')
		line = append(decimal.AppendScaled(line, numbers[i], l.places[i]), between...)
	}
	return append(line[:len(line)-len(between)], ']')
}
