package rows

import (
	"bytes"
	"fmt"
	"unicode"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/quote"
)

// cause is why a line is bad. Its text names a counter.
type cause string

const (
	notText     cause = "not text"
	openQuote   cause = "open quote"
	otherLayout cause = "other layout"
	otherKey    cause = "other key"
	badKey      cause = "bad key"
	badValue    cause = "bad value"
	badTime     cause = "bad time"
	// noZone is a flag that is missing, so nothing skips it.
	noZone cause = "no zone"
)

// fault describes a bad line.
type fault struct {
	cause      cause
	what, cure string
	// headerMayExcuse is set if the line would be a good row under a header that confirmed its layout.
	headerMayExcuse bool
}

func newFault(why cause, what, cure string) *fault { return &fault{cause: why, what: what, cure: cure} }

const nameColumns = "name the columns with --key and --values"

func describeCell(cells [][]byte, index int, problem string) string {
	return fmt.Sprintf("column %d, %s, %s", index+1, quote.Excerpt(cells[index]), problem)
}

// keyCure does not offer text keys for a damaged phone number, which would then count as another subscriber.
func (r *rowReader) keyCure(cell []byte) string {
	isWordLetter := func(c rune) bool { return unicode.IsLetter(c) && c != 'E' }
	switch {
	case len(cell) == 0:
		return "remove the line if it is a total, or name the key's column with --key"
	case r.TextKey:
		return "name another column with --key"
	case bytes.ContainsAny(cell, "0123456789") && !bytes.ContainsFunc(cell, isWordLetter):
		return "save phone numbers as plain digits, or name their column with --key"
	}
	return "name the key's column with --key, or pass --key-type text if keys are not phone numbers"
}

// refine returns a likelier cause of a fault, if the line as a whole shows one.
func (r *rowReader) refine(line []byte, f *fault) *fault {
	if bytes.IndexByte(line, 0) >= 0 {
		return newFault(notText, "the line holds NUL bytes, as UTF-16, compressed and damaged files do",
			"save the log as UTF-8, or give a compressed one by a name with its suffix")
	}
	if r.Separator != "" || f.cause != otherLayout && r.separator != csv.Spaces {
		return f
	}
	for _, other := range []string{"|", "\x01", "，", ","} {
		if other != r.separator && bytes.Count(line, []byte(other)) >= 2 {
			f.cure = fmt.Sprintf("if %q separates the columns, pass it as --separator; else %s", other, f.cure)
			break
		}
	}
	return f
}
