package rules

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// line is a line of a rules file that is not blank or a comment.
type line struct {
	number    int
	cells     []string
	separator string
	openQuote bool
}

// cutLine cuts text into cells. It returns false for a blank line or a comment.
func cutLine(cutter *csv.Cells, text []byte, number int) (line, bool) {
	text = cutComment(bytes.TrimPrefix(text, lines.BOM))
	l := line{number: number, separator: csv.Separator(text)}
	cells, closed := cutter.Cut(text, l.separator)
	l.openQuote = !closed
	for i := range cells {
		cells[i] = csv.Unquote(cells[i])
	}
	for _, cell := range csv.TrimEmpty(cells) {
		l.cells = append(l.cells, string(cell))
	}
	return l, len(l.cells) > 0 && !strings.HasPrefix(l.cells[0], "#")
}

// cutComment drops a # that starts the line or follows a blank, outside quotes, and all after it.
func cutComment(text []byte) []byte {
	from := 0
	if bytes.HasPrefix(text, []byte(`"`+rangeMark)) { // WriteRanges leaves a key's own quotes as they are
		from = bytes.Index(text, []byte("\"\t")) + 1
	}
	quoted := false
	for i := from; i < len(text); i++ {
		if text[i] == '"' {
			quoted = !quoted
		}
		if text[i] == '#' && !quoted && (i == 0 || text[i-1] == ' ' || text[i-1] == '\t') {
			return bytes.TrimRight(text[:i], " \t")
		}
	}
	return text
}

func (l line) String() string { return quote.Excerpt([]byte(strings.Join(l.cells, l.separator))) }

// check returns why the line does not have the form of a rule, or nil.
func (l line) check() error {
	switch {
	case l.openQuote:
		return errors.New("a quote is not closed")
	case len(l.cells) == 1:
		return fmt.Errorf("%s has no group after it: write a key or prefix, then a tab, comma or space, then the group", l)
	case len(l.cells) > 2:
		return fmt.Errorf("%d columns, but a rule is a key or prefix and a group: drop the others, or put a tab between two that have spaces", len(l.cells))
	case l.cells[0] == "":
		return errors.New("the first column is empty: write * for the keys that match no rule, or = for the empty key")
	}
	return nil
}

// kind is what the first cell of a rule matches.
type kind int

const (
	bareDigits kind = iota // 138, a prefix
	bareText               // DE, a whole key
	wholeKey               // =138
	prefix                 // DE*
	rangeStart             // >=m
	rest                   // *
)

const rangeMark = ">="

// readPattern returns the kind of a rule's first cell, and its text without the marks.
func readPattern(cell string) (kind, string) {
	switch {
	case cell == "*":
		return rest, ""
	case isDigits(cell):
		return bareDigits, cell
	case strings.HasPrefix(cell, rangeMark):
		return rangeStart, cell[len(rangeMark):]
	case strings.HasPrefix(cell, "="):
		return wholeKey, cell[1:]
	case strings.HasSuffix(cell, "*"):
		return prefix, cell[:len(cell)-1]
	}
	return bareText, cell
}

func isDigits(text string) bool { return text != "" && countDigits(text) == len(text) }

// countDigits returns how many digits text starts with.
func countDigits[T string | []byte](text T) (n int) {
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}
