package traffic

import (
	"bytes"
	"slices"

	"keyroute/internal/lines"
	"keyroute/internal/partition"
	"keyroute/internal/tally"
)

// Scanner turns blocks of lines into batches of rows.
//
// Nearly every row is plain: bare digits between single separators. Those are read
// straight off an index of the block. The plain path never rejects a line: whatever
// it does not accept goes to rowReader, which alone holds the rules.
type Scanner struct {
	Counts
	// Place is where the next line is.
	Place Place

	rows  rowReader
	use   func(*tally.Batch) error
	batch tally.Batch
	keys  []byte // text keys that had to be rewritten

	index     lines.Index
	separator byte
	// Cell i lies after starts[i] and before stops[i]; line j ends with cell ends[j]-1.
	starts, stops, ends []int32
	squeezed            [3][]int32
}

// NewScanner returns a Scanner that calls use with each batch, which lasts only for the call.
func NewScanner(layout *Layout, use func(*tally.Batch) error) *Scanner {
	return &Scanner{rows: rowReader{Layout: layout}, use: use}
}

// Scan reads a block from lines.Each. Unless bad rows are skipped, the first is returned as a *BadRow.
func (s *Scanner) Scan(block []byte) error {
	for len(block) > 0 {
		block = s.take(block)
		s.batch = tally.Batch{Digits: s.batch.Digits[:0], Texts: s.batch.Texts[:0], Values: s.batch.Values[:0]}
		s.keys = s.keys[:0]
		if err := s.scanIndexed(); err != nil {
			return err
		}
		s.Place.Line += int64(len(s.ends))
		s.Used += int64(len(s.batch.Digits) + len(s.batch.Texts))
		if err := s.use(&s.batch); err != nil {
			return err
		}
	}
	return nil
}

// take indexes some lines, guessing from the first what separates their cells.
func (s *Scanner) take(block []byte) (rest []byte) {
	separator := s.rows.Separator
	if separator == "" {
		separator = lines.Separator(block[:bytes.IndexByte(block, '\n')])
	}
	s.separator = separator[0]
	rest = s.index.Take(block, s.separator)
	s.starts, s.stops, s.ends = s.index.Marks, s.index.Marks[1:], s.index.Ends
	if separator == lines.Spaces {
		s.dropEmptyCells()
	}
	return rest
}

// dropEmptyCells makes a run of spaces count as one separator.
func (s *Scanner) dropEmptyCells() {
	for i := range s.squeezed {
		s.squeezed[i] = slices.Grow(s.squeezed[i][:0], len(s.starts))[:len(s.starts)]
	}
	marks, starts, stops, ends := s.starts, s.squeezed[0], s.squeezed[1], s.squeezed[2][:len(s.ends)]
	var cell, kept int32
	for line, end := range s.ends {
		for ; cell < end; cell++ {
			starts[kept], stops[kept] = marks[cell], marks[cell+1]
			kept += int32(uint32(marks[cell]+1-marks[cell+1]) >> 31)
		}
		ends[line] = kept
	}
	s.starts, s.stops, s.ends = starts, stops, ends
}

// oddBytes returns the bytes that make a line mean something else than the index says.
func (s *Scanner) oddBytes() string {
	switch fixed := s.rows.Separator != ""; {
	case len(s.rows.Separator) > 1:
		return "\n" // the index knows only its first byte
	case s.separator == '\t':
		return ""
	case s.separator == ';' || fixed:
		return "\t\""
	case s.separator == ',':
		return "\t;\""
	default:
		return "\t;,"
	}
}

func (s *Scanner) scanIndexed() error {
	text, marks, ends := s.index.Text, s.index.Marks, s.index.Ends
	odd, nextOdd := s.oddBytes(), [3]int{-1, -1, -1}
	for line, start := 0, 0; line < len(ends); line++ {
		plainBytes := len(text)
		for i := range len(odd) {
			if nextOdd[i] < start {
				nextOdd[i] = start + int(min(uint(bytes.IndexByte(text[start:], odd[i])), uint(len(text))))
			}
			plainBytes = min(plainBytes, nextOdd[i])
		}
		limit := len(ends)
		if plainBytes < len(text) {
			for limit = line; int(marks[ends[limit]]) < plainBytes; {
				limit++
			}
		}
		if line = s.readPlain(line, limit); line == len(ends) {
			break
		}
		if line > 0 {
			start = int(marks[ends[line-1]]) + 1
		}
		end := int(marks[ends[line]])
		if err := s.readByRules(text[start:end], line); err != nil {
			return err
		}
		start = end + 1
	}
	return nil
}

// readPlain reads lines up to limit for as long as they are plain, and returns the first that is not.
func (s *Scanner) readPlain(line, limit int) int {
	text := s.index.Text[:len(s.index.Text)+lines.Slack]
	starts, stops, ends := s.starts, s.stops, s.ends[:limit]
	keyColumn, columns, usual, textKey := s.rows.Key, s.rows.Values, s.rows.Values == nil, s.rows.TextKey
	if usual {
		columns = usualValues
	}
	digits, values := s.batch.Digits, s.batch.Values
	first := 0
	if line > 0 {
		first = int(s.ends[line-1])
	}
rows:
	for ; line < len(ends); line++ {
		last := int(ends[line])
		n := last - first
		key, ok := position(keyColumn, n)
		if !ok || n < 2 || text[starts[first]+1] == lines.BOM[0] {
			break
		}
		if usual {
			at := starts[last-1] + 1
			if n == fullColumns {
				ok = text[at]-'0' <= 9 && stops[last-1] > at
			} else {
				status, isValue := plainValue(text[at:], stops[last-1]-at)
				ok = isValue && isStatus(status) && key < n-3
			}
			if !ok {
				break
			}
		}
		row := len(values)
		for _, column := range columns {
			i, ok := position(column, n)
			var value uint64
			if ok {
				at := starts[first+i] + 1
				value, ok = plainValue(text[at:], stops[first+i]-at)
			}
			if !ok {
				values = values[:row]
				break rows
			}
			values = append(values, value)
		}
		at, stop := starts[first+key]+1, stops[first+key]
		if textKey {
			cell := text[at:stop]
			if ok = len(cell) > 0 && cell[0] != ' ' && cell[len(cell)-1] != ' ' && !partition.IsRoute(cell); ok {
				s.batch.Texts = append(s.batch.Texts, cell)
			}
		} else if phone, isPhone := plainPhone(text[at:], int(stop-at)); isPhone {
			digits = append(digits, phone)
		} else {
			ok = false
		}
		if !ok {
			values = values[:row]
			break
		}
		first = last
	}
	s.batch.Digits, s.batch.Values = digits, values
	return line
}

func (s *Scanner) readByRules(text []byte, line int) error {
	switch verdict, f := s.rows.read(text); verdict {
	case blank:
		s.Blank++
	case heading:
		s.Headings++
	case bad:
		place := s.Place
		place.Line += int64(line)
		if !s.rows.SkipBad {
			return newBadRow(place, text, f)
		}
		s.skip(place, text, f)
	case used:
		s.batch.Values = append(s.batch.Values, s.rows.values...)
		if s.rows.TextKey {
			s.keys = append(s.keys, s.rows.text...)
			s.batch.Texts = append(s.batch.Texts, s.keys[len(s.keys)-len(s.rows.text):])
		} else {
			s.batch.Digits = append(s.batch.Digits, s.rows.phone)
		}
	}
	return nil
}
