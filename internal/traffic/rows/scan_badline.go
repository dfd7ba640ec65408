package rows

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"keyroute/internal/process"
	"keyroute/internal/text/csv"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// handleBad counts a line that is not a row, or returns the error that it ends the job with.
func (s *Scanner) handleBad(place Place, line []byte, f *fault, isLeftOut bool) error {
	if err := process.CheckInput(line); err != nil {
		return &LineError{place, err}
	}
	if isHeader, err := s.checkLaterHeader(place, line); isHeader {
		s.counts.Headings++
		return err
	}
	if f.cause != notText && s.reader.isOnlyComment(line) {
		s.counts.Headings++
		return nil
	}
	mayHoldRows := bytes.HasPrefix(lines.TrimBOMs(line), []byte("#")) && !isComment(line)
	if isLeftOut && f.cause != notText && !mayHoldRows {
		s.counts.LeftOut++
		return nil
	}
	// Where the header is visible this may be a good row, and skipping it here would give other totals.
	mayBeGood := f.needsHeader && s.source.mayMissHeader()
	maySkip := f.cause != noZone && f.cause != noEncoding && !mayBeGood && !mayHoldRows
	if maySkip && s.reader.Tolerance.Skip {
		return s.skip(place, line, f)
	}
	cure := s.reader.advise(line, f)
	if mayHoldRows {
		cure = "if this is a comment, its quote takes in the lines below: put a space after the #; else " + cure
	}
	if maySkip {
		cure += "; to leave out such rows, pass --on-bad skip"
	}
	err := fmt.Errorf("%s\nrow: %s\ncure: %s", s.reader.describe(f), quote.Excerpt(line), cure)
	if s.layout.standard || s.layout.assumedKey || f.cause == badTime {
		err = s.source.explain(err)
	}
	if s.mayStartInCell(place) {
		err = errors.Join(err, errors.New("this split may start inside a quoted cell of several lines: "+s.source.CureIfCut))
	}
	return &LineError{place, err}
}

// mayStartInCell reports whether a bad line could be the rest of a record that the split before has started.
func (s *Scanner) mayStartInCell(bad Place) bool {
	isInCSV := csv.AllowsQuotes(s.layout.separator) && s.source.InJob && !s.source.startsFile()
	if !isInCSV || s.source.CureIfCut == "" {
		return false
	}
	start, _ := lines.SureRecordStart(s.head, s.layout.separator[0])
	return bad.Line <= lines.Count(s.head[:start])
}

func (s *Scanner) skip(place Place, line []byte, f *fault) error {
	s.counts.countBad(f.cause, 1)
	if len(s.counts.Shown) < shownBadRows {
		s.counts.Shown = append(s.counts.Shown, BadRow{place, s.reader.describe(f)})
	}
	if s.Reject == nil {
		return nil
	}
	if bytes.IndexByte(line, lines.Joint) >= 0 { // a reject has one line
		line = bytes.ReplaceAll(line, []byte{lines.Joint}, []byte(`\n`))
	}
	return s.Reject(place, s.reader.describe(f), line)
}

// checkLaterHeader reports whether a line below the first row is a header, as where files were joined.
// It fails if that header would change the reading.
func (s *Scanner) checkLaterHeader(place Place, line []byte) (isHeader bool, err error) {
	first := s.layout.header
	if first != nil && string(lines.TrimBOMs(line)) == first.line {
		return true, nil
	}
	mayHaveNumbers := first != nil && first.numbers > 0
	if len(line) > mostHeadBytes || holdsMobile(line) || !mayHaveNumbers && slices.ContainsFunc(s.reader.cells, isNumeric) {
		return false, nil
	}
	h := s.reader.parseHeader(place, line)
	switch {
	case !h.isKnown(s.reader.Options, first):
		return false, nil
	case first != nil && h.hasNamesOf(first):
		return true, nil
	case h.isComment && !h.isFields:
		return false, nil
	case s.reader.Header != "":
		return true, h.differsFromFlag()
	}
	later, err := s.reader.under(h)
	switch {
	case err != nil:
		return true, err
	case s.source.HidesHeader && later.byHeader:
		return true, later.neededByOtherTasks()
	case !s.layout.agreesWith(later):
		return true, h.errorf("does not agree with the start of the file", "cut the file before this line, or give the files that were joined one by one, so that each is read by its own header")
	}
	return true, nil
}
