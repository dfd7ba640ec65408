package rows

import (
	"errors"
	"fmt"

	"keyroute/internal/hadoop/property"
	"keyroute/internal/text/quote"
)

// Source describes the text that a Scanner reads: a file, or a split of one.
type Source struct {
	Place // of its start, with Line 0

	// Layout, if it is set, was chosen from the head of the file, for a split that starts further on.
	Layout *Layout
	// HidesHeader is set for a Streaming task whose file may be split. Only the task
	// that has the start of the file sees its header, so no reading may depend on that.
	HidesHeader bool
	// CureIfCut is set if another split may start where this one ends, even inside a quoted cell. It says how to avoid that.
	CureIfCut string
	// HadBOM is set if a byte order mark has told the encoding, and the text is UTF-8 by now.
	HadBOM bool
	// InJob is set for the input of a Streaming task, and SplitLength is then its size as stored.
	InJob       bool
	SplitLength int64
}

// mayEndWithin reports whether the file may end with a first split that has brought some bytes.
// A split that does not end its file reads past its own end, to finish a line.
func (s *Source) mayEndWithin(bytesRead int) bool {
	return !s.HidesHeader || int64(bytesRead) <= s.SplitLength
}

func (s *Source) startsFile() bool { return s.SplitStart == 0 }

// mayMissHeader reports whether the source starts inside a file whose header it cannot see.
func (s *Source) mayMissHeader() bool { return s.HidesHeader && !s.startsFile() }

// lineAt returns the place of a line, given its index in the source.
func (s *Source) lineAt(index int) Place { return s.plus(index + 1) }

// KeepFilesWhole is the cure for what a Streaming task cannot tell from its split.
const (
	KeepFilesWhole      = "keep files whole with -D " + property.MinSplit + "=9223372036854775807"
	cureForHiddenHeader = "this task starts inside the file, and cannot see a header: if the file has one, pass it as --header, or " + KeepFilesWhole
)

// explain adds to an error that a header, which this source cannot see, might have prevented it.
func (s *Source) explain(err error) error {
	if !s.mayMissHeader() {
		return err
	}
	return errors.Join(err, errors.New(cureForHiddenHeader))
}

func (l *Layout) neededByOtherTasks() error {
	return l.header.errorf("says where the columns are, but the file may be split, and the other tasks cannot see it",
		"pass --header %s, or %s", l.header.asFlag(), KeepFilesWhole)
}

// Place locates a line.
type Place struct {
	File string
	// Line counts from 1, from the start of the split at byte SplitStart.
	Line, SplitStart int64
}

func (p Place) plus(lines int) Place {
	p.Line += int64(lines)
	return p
}

func (p Place) String() string {
	if p.SplitStart > 0 {
		return fmt.Sprintf("%s: line %d of the split at byte %d", quote.Line(p.File), p.Line, p.SplitStart)
	}
	return fmt.Sprintf("%s:%d", quote.Line(p.File), p.Line)
}

// LineError is a line that ends the job.
type LineError struct {
	Place
	Err error
}

func (e *LineError) Error() string { return fmt.Sprintf("%s: %v", e.Place, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }
