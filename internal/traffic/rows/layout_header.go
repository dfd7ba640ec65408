package rows

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// header is a line of text, read as the names of columns.
type header struct {
	place     Place
	line      string
	separator string
	names     []string // in UTF-8
	roles     []role
	width     int  // without the unnamed columns at the end
	named     int  // how many names are not empty
	numbers   int  // how many are numbers
	hasMobile bool // and it is no sentence with a long number, such as "Exported 20240301120000"

	isComment bool
	isFields  bool // the #Fields: of W3C, IIS and CloudFront logs, or the #fields of Zeek
}

func (r *rowReader) parseHeader(place Place, line []byte) *header {
	h := &header{place: place, line: string(lines.TrimBOMs(line))}
	line, h.isComment = bytes.CutPrefix(lines.TrimBOMs(line), []byte("#"))
	for _, mark := range []string{"Fields:", "fields\t"} {
		if names, found := bytes.CutPrefix(line, []byte(mark)); found && h.isComment {
			line, h.isFields = names, true
		}
	}
	// A GBK file needs no flag if its keys are digits.
	if !utf8.Valid(line) {
		line, _ = simplifiedchinese.GBK.NewDecoder().Bytes(line) // it replaces what it cannot decode
	}
	h.separator = r.headingSeparator(line)
	cells, _ := new(csv.Cells).CutRow(line, h.separator)
	h.width = len(csv.TrimEmpty(cells))
	for _, cell := range cells {
		name := string(cell)
		h.names = append(h.names, name)
		h.roles = append(h.roles, r.roleOf(name))
		if isNumeric(cell) {
			h.numbers++
		}
		if name != "" {
			h.named++
		}
	}
	isSentence := h.separator == csv.Spaces && h.width > 0 && lacksLeadingDigit(cells[0])
	h.hasMobile = !isSentence && holdsMobile(line)
	return h
}

// isKnown reports whether the names alone show that the line is a header. It must have every
// name that the flags use, or two names that have a role, or that the flags or first use.
func (h *header) isKnown(o *Options, first *header) bool {
	if h.isFields || first != nil && h.hasNamesOf(first) {
		return true
	}
	wanted := o.names()
	isMissing := func(name string) bool { return h.called(name) == nil }
	if wanted != nil && !slices.ContainsFunc(wanted, isMissing) {
		return true
	}
	if h.numbers > 0 || h.hasMobile {
		return false
	}
	if first != nil {
		wanted = append(wanted, first.names...)
	}
	slices.Sort(wanted)
	known := 0
	for i, name := range h.names {
		if _, isWanted := slices.BinarySearch(wanted, name); name != "" && (h.roles[i] != "" || isWanted) {
			known++
		}
	}
	return known >= 2
}

// hasNamesOf reports whether two headers differ only in case, spaces and punctuation.
func (h *header) hasNamesOf(other *header) bool {
	return slices.EqualFunc(h.names[:h.width], other.names[:other.width], func(a, b string) bool { return fold(a) == fold(b) })
}

// isRuler reports whether the line is the dashes that query tools draw under a header.
func (h *header) isRuler() bool { return fold(strings.Join(h.names, "")) == "" }

// namesMostOf reports whether a line of unknown words has the shape of a header over rows of some width.
func (h *header) namesMostOf(width int) bool {
	if h.separator == csv.Spaces {
		return h.width == width && width > 1 && h.numbers == 0
	}
	return width > 0 && 3*h.named >= 2*width
}

func (h *header) differsFromFlag() error {
	return h.errorf("is not the one that --header gives", "run the files of each header as a job of their own, or drop --header and keep files whole")
}

// asFlag spells the header as one word, which needs no quotes in a shell or in a Streaming command.
func (h *header) asFlag() string {
	names := make([]string, h.width)
	for i := range names {
		names[i] = strings.Map(func(c rune) rune {
			if unicode.IsLetter(c) || unicode.IsDigit(c) || c == '.' {
				return c
			}
			return '_'
		}, h.names[i])
	}
	return strings.Join(names, ",")
}

// fits reports whether a row has the header's columns. Spreadsheets pad rows with empty cells.
func (h *header) fits(cells [][]byte) bool {
	return len(cells) >= h.width && len(csv.TrimEmpty(cells)) <= len(h.names)
}

// called returns the columns of a name: those spelled exactly so, or else those that fold to the same.
func (h *header) called(name string) []int {
	if exact := h.where(func(i int) bool { return h.names[i] == name }); exact != nil || fold(name) == "" {
		return exact
	}
	return h.where(func(i int) bool { return fold(h.names[i]) == fold(name) })
}

func (h *header) withRole(wanted role) []int {
	return h.where(func(i int) bool { return h.roles[i] == wanted })
}

func (h *header) where(matches func(index int) bool) (columns []int) {
	for i := range h.names {
		if matches(i) {
			columns = append(columns, i+1)
		}
	}
	return columns
}

// roleAt returns the role of a numbered column, or "" if the header lacks it.
func (h *header) roleAt(column int) role {
	if i, ok := position(column, h.width); ok {
		return h.roles[i]
	}
	return ""
}

// errorf returns a problem with the header. It is not a bad row, so nothing skips it.
func (h *header) errorf(problem, cure string, args ...any) error {
	const mostShown = 100
	var shown []string
	for i, name := range h.names[:min(h.width, mostShown)] {
		shown = append(shown, fmt.Sprintf("%d %.60s", i+1, name))
	}
	return &LineError{h.place, fmt.Errorf("the header %s\ncolumns: %s\ncure: %s", problem, strings.Join(shown, ", "), fmt.Sprintf(cure, args...))}
}

// checkSameNumbers fails if a column that a flag numbers has another name than in an earlier file.
func (h *header) checkSameNumbers(o *Options, earlier *header) error {
	column, differs := earlier.firstDifference(h, o.numbers())
	if !differs {
		return nil
	}
	cure := "give the columns by name, so that each file is read by its own header"
	if h.called(earlier.nameAt(column)) == nil { // it has not moved, but is renamed
		cure = "if it is the same column, give it one name in all files; or run the files of each header as a job of their own"
	}
	return h.errorf(fmt.Sprintf("calls column %d %q, but that of %s calls it %q", column, h.nameAt(column), quote.Line(earlier.place.File), earlier.nameAt(column)), "%s", cure)
}

// firstDifference returns the first of some columns that means something else under another header.
func (h *header) firstDifference(other *header, columns []int) (column int, found bool) {
	for _, column := range columns {
		if h.meaning(column) != other.meaning(column) {
			return column, true
		}
	}
	return 0, false
}

// meaning returns the role of a column, or else its folded name.
func (h *header) meaning(column int) string {
	if role := h.roleAt(column); role != "" {
		return string(role)
	}
	return fold(h.nameAt(column))
}

// nameAt returns the name of a numbered column, or "" if the header lacks it.
func (h *header) nameAt(column int) string {
	if i, ok := position(column, h.width); ok {
		return h.names[i]
	}
	return ""
}
