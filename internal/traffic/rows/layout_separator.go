package rows

import (
	"bytes"
	"fmt"
	"slices"

	"keyroute/internal/text/csv"
)

// A file has one separator, so a comma in a URL or a semicolon in a user agent is only text.
// The exception is blanks: in a file of tabs or of spaces, a line is cut at its tabs if it has any.

const tab = "\t"

// usualSeparators need no flag.
var usualSeparators = []string{tab, ";", ",", csv.Spaces}

// mostTitles is how far down a header is looked for before the separator is known.
const mostTitles = 10

// separatorOf returns what a line of the file is cut at.
func (r *rowReader) separatorOf(line []byte) string {
	separator := r.layout.separator
	switch {
	case r.Separator != "" || separator != tab && separator != csv.Spaces:
		return separator
	case bytes.IndexByte(line, '\t') >= 0:
		return tab
	}
	return csv.Spaces
}

func otherBlank(separator string) string {
	if separator == tab {
		return csv.Spaces
	}
	return tab
}

// headingSeparator returns what a title or a header is cut at, which need not be what its rows are.
func (r *rowReader) headingSeparator(line []byte) string {
	own := r.layout.separator
	if own != "" && (own != csv.Spaces || r.Separator != "") && bytes.Contains(line, []byte(own)) {
		return own
	}
	separator := csv.Separator(line)
	if separator == ";" && bytes.Count(line, []byte(",")) > bytes.Count(line, []byte(";")) {
		return ","
	}
	return separator
}

// chooseSeparator returns the separator that a flag gives; else the header's; else the one that makes most of a sample rows.
func (r *rowReader) chooseSeparator(source *Source, byFlags *Layout, sample [][]byte) (string, error) {
	if r.Separator != "" {
		return r.Separator, nil
	}
	r.layout = byFlags
	rows := lastWithDigits(sample)
	if h := r.findKnownHeader(source, sample); h != nil {
		if h.separator != csv.Spaces && (len(rows) == 0 || mostHold(rows, h.separator)) {
			return h.separator, nil
		}
		if layout, err := r.under(h); err == nil {
			r.layout = layout
		}
	}
	if len(rows) == 0 { // they may all be null
		rows = sample[:min(len(sample), sampledRows)]
	}
	best, mostFitting := commonestSeparator(rows), 0
	var rival string
	for _, separator := range candidates(rows) {
		fitting := r.countFitting(rows, separator)
		if fitting > mostFitting {
			best, mostFitting, rival = separator, fitting, ""
		} else if fitting == mostFitting && fitting > 0 && !outranks(best, separator, rows[len(rows)-1]) {
			rival = separator
		}
	}
	if rival != "" {
		return "", fmt.Errorf("%s: the rows can be cut at %q or at %q\ncure: say which with --separator", source.File, best, rival)
	}
	return best, nil
}

// lastWithDigits returns the lines of a sample that are likeliest to be rows.
func lastWithDigits(sample [][]byte) [][]byte {
	rows := make([][]byte, 0, sampledRows)
	for _, line := range slices.Backward(sample) {
		if len(rows) < sampledRows && slices.ContainsFunc(line, isDigit) {
			rows = append(rows, line)
		}
	}
	return rows
}

func (r *rowReader) findKnownHeader(source *Source, sample [][]byte) (found *header) {
	for i, line := range sample[:min(len(sample), mostTitles)] {
		h := r.parseHeader(source.lineAt(i), line)
		if h.isKnown(r.Options, r.layout.header) && (found == nil || found.isComment && !found.isFields) {
			found = h
		}
		if h.hasMobile || found != nil && !found.isComment {
			break
		}
	}
	return found
}

func countHolding(lines [][]byte, separator string) (count int) {
	for _, line := range lines {
		if bytes.Contains(line, []byte(separator)) {
			count++
		}
	}
	return count
}

// mostHold reports whether most lines have a separator, not counting a few that may be titles.
func mostHold(lines [][]byte, separator string) bool {
	holding := countHolding(lines, separator)
	return holding > 0 && 2*holding+mostTitles >= len(lines)
}

// candidates returns the usual separators that the rows have. Tabs and spaces are one reading, so only one of them is there.
func candidates(rows [][]byte) []string {
	rarerBlank := tab
	if tabs := countHolding(rows, tab); tabs > 0 && (2*tabs >= len(rows) || !mostHold(rows, csv.Spaces)) {
		rarerBlank = csv.Spaces
	}
	return slices.DeleteFunc(slices.Clone(usualSeparators), func(separator string) bool {
		return separator == rarerBlank || !mostHold(rows, separator)
	})
}

// commonestSeparator is for rows that no separator makes good. It chooses the one to report them by.
func commonestSeparator(rows [][]byte) string {
	votes := map[string]int{}
	for _, line := range rows {
		votes[csv.Separator(beforeQuotes(line))]++
	}
	return slices.MaxFunc(usualSeparators, func(a, b string) int { return votes[a] - votes[b] })
}

// beforeQuotes keeps the semicolons of a user agent from passing for separators. A line that starts with a quote stays whole.
func beforeQuotes(line []byte) []byte {
	if before, _, _ := bytes.Cut(line, []byte(`"`)); len(before) > 0 {
		return before
	}
	return line
}

// countFitting counts the lines that have a good key and values if they are cut at a separator.
func (r *rowReader) countFitting(lines [][]byte, separator string) (count int) {
	chosen, trial := r.layout, *r.layout
	trial.separator = separator
	r.layout = &trial
	for _, line := range lines {
		if verdict, f := r.read(line); verdict == used || verdict == bad && (f.cause == badTime || f.cause == noZone) {
			count++
		}
	}
	r.layout = chosen
	return count
}

// outranks settles a tie. A cell hardly ever holds a tab, and the spaces in "a, 5, 7" only pad the commas.
func outranks(first, second string, row []byte) bool {
	onlyPads := second == csv.Spaces && bytes.Count(row, []byte(first)) == bytes.Count(row, []byte(first+" "))
	return first == tab || onlyPads
}

// fitsAnotherSeparator reports whether a line would be a row in another file. It is then a bad row, and no title.
func (r *rowReader) fitsAnotherSeparator(line []byte) bool {
	return slices.ContainsFunc(usualSeparators, func(separator string) bool { return r.countFitting([][]byte{line}, separator) > 0 })
}
