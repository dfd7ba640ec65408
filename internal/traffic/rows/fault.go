package rows

import (
	"bytes"
	"fmt"
	"unicode"

	"keyroute/internal/text/quote"
)

// cause is why a line is bad. Its text names a counter.
type cause string

const (
	badText   cause = "not text"
	badQuote  cause = "open quote"
	badLayout cause = "other layout"
	badKey    cause = "bad key"
	badValue  cause = "bad value"
)

// fault describes a bad line.
type fault struct {
	cause      cause
	what, cure string
}

const nameColumns = "name the columns with --key and --values"

func missingColumn(column, n int) *fault {
	return &fault{badLayout, fmt.Sprintf("there is no column %d: the line has %d", column, n), nameColumns}
}

func cellFault(cells [][]byte, index int, problem string) string {
	return fmt.Sprintf("column %d, %s, %s", index+1, quote.Excerpt(cells[index]), problem)
}

// keyCure does not offer text keys for a damaged phone number, which would then count as another subscriber.
func (r *rowReader) keyCure(cell []byte) string {
	switch {
	case len(cell) == 0:
		return "remove the line if it is a total, or name the key's column with --key"
	case r.TextKey:
		return "name another column with --key"
	case bytes.ContainsAny(cell, "0123456789") && len(bytes.TrimFunc(cell, func(c rune) bool { return !unicode.IsLetter(c) || c == 'E' })) == 0:
		return "save phone numbers as plain digits, or name their column with --key"
	}
	return "name the key's column with --key, or pass --key-type text if keys are not phone numbers"
}
