package rows

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"keyroute/internal/text/quote"
)

// Each file is read by its own layout. But split cuts a file into pieces of which only the first has the
// header, and an export may gain a column in mid-month. Neither shows in one file, so the files are compared.

// Reading is how one file was read, as far as others must agree with it.
type Reading struct {
	File      string
	Separator string
	Width     int    // of its header, or of all its first rows; 0 if those differ
	Columns   []int  // that were read, from 1
	Header    string // spelled for --header; "" if the file has none
}

func (l *Layout) reading(file string) Reading {
	r := Reading{File: file, Separator: l.separator, Width: l.steadyWidth}
	if l.header != nil && !l.isReport {
		r.Width, r.Header = l.header.width, l.header.asFlag()
	}
	r.Columns = l.fromStart(r.Width).all()
	return r
}

// Readings compares the readings of a job's files. It keeps the first of each kind.
type Readings struct{ distinct []Reading }

// Add fails if a file without a header could be the rest of one with a header, and was read by other columns.
func (r *Readings) Add(next Reading) error {
	for _, other := range r.distinct {
		headed, headless := other, next
		if headed.Header == "" {
			headed, headless = next, other
		}
		switch isOneKind := (other.Header == "") == (next.Header == ""); {
		case other.Width != next.Width || other.Separator != next.Separator:
		case slices.Equal(other.Columns, next.Columns) && isOneKind:
			return nil
		case !slices.Equal(other.Columns, next.Columns) && !isOneKind:
			return fmt.Errorf("%s has no header, and would be read by other columns than %s, whose header has as many\n"+
				"cure: if it is the rest of such a file, pass %s; else run the two as jobs of their own",
				quote.Line(headless.File), quote.Line(headed.File), quote.Command("--header", headed.Header))
		}
	}
	if next.Width > 0 {
		r.distinct = append(r.distinct, next)
	}
	return nil
}

// Warning names files without a header that differ in width, or returns "".
func (r *Readings) Warning() string {
	byWidth := map[int]string{}
	for _, reading := range slices.Backward(r.distinct) {
		if reading.Header == "" {
			byWidth[reading.Width] = fmt.Sprintf("%d in %s", reading.Width, quote.Line(reading.File))
		}
	}
	if len(byWidth) < 2 {
		return ""
	}
	var widths []string
	for _, width := range slices.Sorted(maps.Keys(byWidth)) {
		widths = append(widths, byWidth[width])
	}
	const mostShown = 5
	return fmt.Sprintf("files without a header have different numbers of columns (%s): check that the key and values stand in the same place in each",
		strings.Join(widths[:min(len(widths), mostShown)], ", "))
}
