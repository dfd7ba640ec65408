package rows

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/decimal"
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
	// These are flags that are missing, so nothing skips them.
	noZone     cause = "no zone"
	noEncoding cause = "no encoding"
)

// fault describes a bad line. Most that are skipped are never shown, so it holds only the parts of its message.
type fault struct {
	cause         cause
	cell          int    // the index of the cell that problem is about, or wholeLine
	problem, cure string // problem has a %d for each of the numbers
	numbers       []int
	// needsHeader is set if the line would be a good row, had a header confirmed its layout.
	needsHeader bool
}

const wholeLine = -1

const nameColumns = "name the columns with --key and --values"

func (r *rowReader) badLine(why cause, problem, cure string, numbers ...int) *fault {
	return r.badCell(why, wholeLine, problem, cure, numbers...)
}

func (r *rowReader) badCell(why cause, cell int, problem, cure string, numbers ...int) *fault {
	r.fault = fault{cause: why, cell: cell, problem: problem, cure: cure, numbers: append(r.fault.numbers[:0], numbers...)}
	return &r.fault
}

// describe says what is wrong with the line just read.
func (r *rowReader) describe(f *fault) string {
	problem := f.problem
	for _, number := range f.numbers {
		problem = strings.Replace(problem, "%d", strconv.Itoa(number), 1)
	}
	if f.cell == wholeLine {
		return problem
	}
	return fmt.Sprintf("column %d, %s, %s", f.cell+1, quote.Excerpt(r.cells[f.cell]), problem)
}

// advise says what to do about the line just read.
func (r *rowReader) advise(line []byte, f *fault) string {
	cure := f.cure
	switch {
	case f.cause == badKey:
		cure = r.keyCure(r.cells[f.cell], f.problem)
	case f.cause == badValue && r.placesNeeded(r.cells[f.cell]) > 0:
		cure = fmt.Sprintf("if the point marks decimals, pass --decimals %d, or as many as any value has; else %s", r.placesNeeded(r.cells[f.cell]), cure)
	case f.cause == badValue && mayBeNull(r.cells[f.cell]):
		cure = fmt.Sprintf("if such cells add nothing, pass %s; else %s", quote.Command("--null="+string(r.cells[f.cell])), cure)
	}
	if r.Separator != "" || f.cause == notText || f.cause != otherLayout && r.separator != csv.Spaces {
		return cure
	}
	if r.separator == csv.Spaces && bytes.HasSuffix(beforeQuotes(line), []byte(" ")) {
		line = beforeQuotes(line)
	}
	for _, other := range []string{"||", "|", "\x01", "，", "\t", ";", ","} {
		if other != r.separator && bytes.Count(line, []byte(other)) >= max(2, r.layout.minWidth()-1) {
			return fmt.Sprintf("if %q separates the columns, pass it as --separator, and give lines with another a file of their own; else %s", other, cure)
		}
	}
	return cure
}

// placesNeeded returns how many decimal places a cell has, if that is more than it may. Else it returns 0.
func (r *rowReader) placesNeeded(cell []byte) int {
	if _, fraction, isPlain := cutFraction(cell); isPlain && len(fraction) > r.Decimals && len(fraction) <= decimal.MaxPlaces {
		return len(fraction)
	}
	return 0
}

// keyCure does not offer text keys for a damaged phone number, which would then count as another subscriber.
func (r *rowReader) keyCure(cell []byte, problem string) string {
	isWordLetter := func(c rune) bool { return unicode.IsLetter(c) && c != 'E' }
	switch {
	case problem == notDecoded:
		return "name the file's true encoding with --encoding"
	case len(cell) == 0:
		return "remove the line if it is a total, or name the key's column with --key"
	case r.TextKey:
		return "name another column with --key"
	case bytes.ContainsAny(cell, "0123456789") && !bytes.ContainsFunc(cell, isWordLetter):
		return "save phone numbers as plain digits, or name their column with --key"
	}
	return "name the key's column with --key, or pass --key-type text if keys are not phone numbers"
}
