package rows

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"keyroute/internal/engine/tally"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/text/csv"
	"keyroute/internal/text/lines"
)

// A split may hold nothing but a heading, so a task puts up with this many lines and no row.
const TaskTolerance = 100

// Scanner turns blocks of lines into batches of rows.
//
// Nearly every row is plain: bare digits between single separators. So a batch is
// first filled as if all were, a column at a time, straight off an index of the text.
// That never rejects a line. Whichever it doubts goes to rowReader, which alone holds the rules.
type Scanner struct {
	Counts

	place Place // of the next line
	rows  rowReader
	use   func(*tally.Batch) error
	index lines.Index
	plain plainReader
	batch tally.Batch
	keys  []byte // text keys that had to be rewritten
}

// NewScanner returns a Scanner that calls use with each batch, which lasts only for the call.
func NewScanner(layout *Layout, use func(*tally.Batch) error) *Scanner {
	return &Scanner{rows: rowReader{Layout: layout}, use: use}
}

// Read scans one file or split, which starts at place. Unless bad rows are skipped, the first is returned as a *BadRow.
func (s *Scanner) Read(place Place, text io.Reader) error {
	s.place = place
	before := s.Counts
	beat := counter.Heartbeat(func() string { return fmt.Sprintf("%d lines read", s.Lines()) })
	err := lines.Each(text, func(block []byte) error {
		beat()
		return s.scan(block)
	})
	if errors.As(err, new(tally.OverflowError)) {
		return fmt.Errorf("%s: %w", place.File, err)
	}
	// Among good files, one in an unknown layout must not pass as a long heading.
	if headings := s.Headings - before.Headings; err == nil && s.Used == before.Used && headings > TaskTolerance {
		return fmt.Errorf("%s: no usable row in %d lines of text\ncure: leave the file out, or %s, or pass --separator", place.File, headings, nameColumns)
	}
	return err
}

func (s *Scanner) scan(block []byte) error {
	for len(block) > 0 {
		separator := s.rows.Separator
		if separator == "" { // the first line stands for its neighbours
			separator = csv.Separator(block[:bytes.IndexByte(block, '\n')])
		}
		block = s.index.Take(block, separator[0])
		if doubts := s.plain.read(&s.index, separator, s.rows.Layout, &s.batch); doubts != nil {
			if err := s.settle(doubts); err != nil {
				return err
			}
		}
		s.place.Line += int64(len(s.index.Ends))
		s.Used += int64(s.batch.Len())
		if err := s.use(&s.batch); err != nil {
			return err
		}
	}
	return nil
}

// settle reads the doubted lines by the rules, and drops from the batch those that are not rows.
func (s *Scanner) settle(doubts []bool) error {
	b, kept := &s.batch, 0
	s.keys = s.keys[:0]
	for line, doubted := range doubts {
		if doubted {
			isRow, err := s.readByRules(line)
			if err != nil {
				return err
			}
			if !isRow {
				continue
			}
		}
		if kept < line {
			b.Move(line, kept)
		}
		kept++
	}
	b.Resize(kept, len(b.Values), s.rows.TextKey)
	return nil
}

func (s *Scanner) readByRules(line int) (isRow bool, err error) {
	text := s.index.Line(line)
	verdict, f := s.rows.read(text)
	switch verdict {
	case blank:
		s.Blank++
	case heading:
		s.Headings++
	case bad:
		place := s.place
		place.Line += int64(line)
		if !s.rows.SkipBad {
			return false, newBadRow(place, text, f)
		}
		s.skip(place, text, f)
	case used:
		for i, value := range s.rows.values {
			s.batch.Values[i][line] = value
		}
		if s.rows.TextKey {
			s.keys = append(s.keys, s.rows.text...)
			s.batch.Texts[line] = s.keys[len(s.keys)-len(s.rows.text):]
		} else {
			s.batch.Digits[line] = s.rows.phone
		}
	}
	return verdict == used, nil
}
