package rows

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"keyroute/internal/engine/tally"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/offheap"
	"keyroute/internal/text/csv"
	"keyroute/internal/text/lines"
)

// maxBatchCells keeps a batch within a core's cache, however many columns are read.
const maxBatchCells = 16 << 10

// Scanner turns text into batches of rows. It is for one goroutine.
type Scanner struct {
	// Reject, if it is set, gets each bad row that is skipped. The line lasts only for the call.
	Reject func(place Place, why string, line []byte) error

	// Compact, if it is set, turns most keys into digits. The others follow in batches of text keys.
	Compact *CompactKeys

	use    func(*tally.Batch) error
	reader *rowReader
	fast   *fastPath
	keys   keyBuilder
	packer keyPacker

	// The source that is being read.
	source    *Source
	layout    *Layout
	counts    *Counts
	batchRows int
	separator string // that the fast path looks for

	head    []byte
	index   lines.Index
	batch   batch
	notRows []int
	// unfinished is a record whose quoted cell was still open at the end of the last block.
	unfinished []byte
}

// NewScanner returns a Scanner that calls use with each batch, which lasts only for the call.
func NewScanner(o *Options, use func(*tally.Batch) error) *Scanner {
	reader := newRowReader(o)
	return &Scanner{
		use: use, reader: reader,
		fast: newFastPath(reader),
		keys: keyBuilder{Options: o, clock: reader.logClock},
	}
}

// Read scans one file or split, and says what became of its lines. A line that ends the job gives a *LineError.
func (s *Scanner) Read(source Source, text io.Reader) (*Counts, error) {
	s.source, s.layout, s.counts = &source, source.Layout, &Counts{isFiltered: s.reader.Where != nil}
	source.HidesHeader = source.HidesHeader && s.reader.Header == ""
	text = s.reader.decode(&source, text)
	headings := 0
	s.unfinished = nil
	if s.layout == nil {
		head, isAll, err := readHead(text, s.head)
		if err != nil {
			return nil, err
		}
		s.head = head
		if s.layout, err = s.reader.chooseLayout(s.source, head, isAll); err != nil {
			return nil, err
		}
		text = io.MultiReader(bytes.NewReader(s.head), text)
		headings = s.layout.headLines
		s.counts.reading = s.layout.reading(source.File)
		if !s.layout.isReport {
			s.counts.header = s.layout.header
		}
	}
	s.reader.layout, s.separator = s.layout, s.layout.separator
	s.counts.hasTestedAll = len(s.layout.tests) == len(s.reader.Where)
	s.batchRows = max(maxBatchCells/len(s.layout.all()), 1)

	beat := counter.Heartbeat(func() string { return fmt.Sprintf("%d lines read", s.counts.Lines()) })
	err := lines.Each(text, func(block []byte) error {
		beat()
		for ; headings > 0 && len(block) > 0; headings-- {
			block = s.skipHeading(block)
		}
		if len(s.unfinished) > 0 {
			block = slices.Grow(append(s.unfinished, block...), offheap.Padding)
		}
		return s.scanBlock(block, false)
	})
	if err == nil && len(s.unfinished) > 0 {
		err = s.finishInsideCell()
	}
	s.counts.hasMovedTimes = s.reader.Per != "" && (s.reader.logClock.HasMoved || s.layout.isReport)
	if errors.As(err, new(tally.OverflowError)) {
		err = fmt.Errorf("%s: %w", source.File, err)
	}
	return s.counts, err
}

// skipHeading counts a line above the first row, and returns the rest of the block.
func (s *Scanner) skipHeading(block []byte) []byte {
	line, rest, _ := bytes.Cut(block, []byte{'\n'})
	if verdict, _ := s.reader.read(line); verdict == blank {
		s.counts.Blank++
		return rest
	}
	s.counts.Headings++
	h := s.layout.header
	isAboveHeader := h != nil && h.place.File == s.source.File && s.counts.Lines() <= h.place.Line
	isPlainText := !isComment(line) && fold(string(line)) != ""
	if isPlainText && !isAboveHeader && (h == nil || !s.reader.parseHeader(Place{}, line).hasNamesOf(h)) {
		s.counts.titles++
	}
	return rest
}

// finishInsideCell is for a text that ends inside a quoted cell. Unless the file may go on, the quote is never closed.
func (s *Scanner) finishInsideCell() error {
	if cure := s.source.CureIfCut; cure != "" {
		err := fmt.Errorf("a quoted cell is still open where this split ends, so the next may start inside it\ncure: %s", cure)
		return &LineError{s.source.lineAt(int(s.counts.Lines())), err}
	}
	return s.scanBlock(slices.Grow(s.unfinished, offheap.Padding), true)
}

func (s *Scanner) scanBlock(block []byte, isLast bool) error {
	s.unfinished = nil
	for len(block) > 0 {
		rest := s.indexLines(block)
		if s.index.IsCutShort && !isLast {
			s.unfinished = bytes.Clone(block)
			return nil
		}
		block = rest
		first := s.source.lineAt(int(s.counts.Lines()))
		fallback := s.fast.read(&s.index, s.separator, &s.batch)
		s.counts.LeftOut += int64(len(s.index.Ends) - s.batch.size)
		if fallback != nil {
			if err := s.fallBack(first, fallback); err != nil {
				return err
			}
		}
		s.counts.Used += int64(s.batch.size)
		s.counts.Totals.AddColumns(s.batch.values)
		s.counts.Continued += int64(s.jointsIn(s.index.Text))
		if err := s.handOn(&s.batch); err != nil {
			return err
		}
	}
	return nil
}

// handOn gives a batch its keys, and passes it to use.
func (s *Scanner) handOn(b *batch) error {
	if s.Compact != nil && b.size > 0 {
		var packed *tally.Batch
		packed, b = s.packer.pack(s.Compact, b)
		if packed.Len() > 0 {
			if err := s.use(packed); err != nil {
				return err
			}
		}
	}
	if b.size == 0 {
		return nil
	}
	return s.use(s.keys.build(b))
}

// indexLines indexes as many lines of a block as fit in a batch, and returns the others.
func (s *Scanner) indexLines(block []byte) (rest []byte) {
	index := &s.index
	csv.Index(index, block, s.separator)
	if len(index.Ends) > s.batchRows {
		lastMark := index.Ends[s.batchRows-1]
		index.Ends = index.Ends[:s.batchRows]
		index.Marks = index.Marks[:lastMark+1]
		index.Text = index.Text[:index.Marks[lastMark]+1]
	}
	return block[len(index.Text):]
}

// jointsIn counts the line ends inside the cells of some of the indexed text.
func (s *Scanner) jointsIn(text []byte) int {
	if !s.index.HasJoints {
		return 0
	}
	return bytes.Count(text, []byte{lines.Joint})
}

// fallBack reads the marked rows by the rules, and drops from the batch those that are none. The index starts at first.
func (s *Scanner) fallBack(first Place, marked []bool) error {
	s.notRows = s.notRows[:0]
	otherBlanks := 0
	counted, joints := 0, 0 // the lines before counted have so many joints
	for row, isMarked := range marked {
		if !isMarked {
			continue
		}
		i := s.fast.lineOf(row)
		line := s.index.Line(i)
		isLeftOut := s.reader.isLeftOut(line)
		verdict, f := s.reader.read(line)
		s.counts.Fallbacks++
		if verdict == used && s.reader.separator != s.separator {
			otherBlanks++
		}
		switch {
		case verdict == used && !isLeftOut:
			s.batch.set(row, &s.reader.row)
			continue
		case verdict == used:
			s.counts.LeftOut++
		case verdict == blank:
			s.counts.Blank++
		default:
			for ; s.index.HasJoints && counted < i; counted++ {
				joints += s.jointsIn(s.index.Line(counted))
			}
			if err := s.handleBad(first.plus(i+joints), line, f, isLeftOut); err != nil {
				return err
			}
		}
		s.notRows = append(s.notRows, row)
	}
	s.batch.drop(s.notRows)
	if 2*otherBlanks > len(marked) { // the file has gone over from tabs to spaces, or back
		s.separator = otherBlank(s.separator)
	}
	return nil
}

// ReadPhones reads a log without flags. It calls use with batches whose Digits are the phone numbers.
func ReadPhones(file string, text io.Reader, use func(*tally.Batch) error) error {
	counts, err := NewScanner(&Options{}, use).Read(Source{Place: Place{File: file}}, text)
	if err != nil {
		return err
	}
	return counts.CheckUsable(file)
}
