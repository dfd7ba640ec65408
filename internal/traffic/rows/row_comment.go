package rows

import (
	"bytes"
	"slices"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/lines"
)

// A line that starts with # is a comment, unless it is a row: a key may be a hashtag.
// But the formats that name their columns in such a line keep them all for directives, which may hold numbers.

// directiveNames are those of the W3C's extended log format, and Zeek's whose value may be a null.
// They are known without the header, which a split may not see.
var directiveNames = []string{"#Version:", "#Software:", "#Start-Date:", "#End-Date:", "#Date:", "#Remark:", "#empty_field", "#unset_field"}

func isDirectiveName(cell []byte) bool {
	return len(cell) > 0 && cell[0] == '#' && slices.Contains(directiveNames, string(cell))
}

// isComment reports whether a record looks like a comment. One of several lines does not, since it may have taken in rows.
func isComment(line []byte) bool {
	return bytes.HasPrefix(lines.TrimBOMs(line), []byte("#")) && bytes.IndexByte(line, lines.Joint) < 0
}

func (l *Layout) hasFieldsHeader() bool { return l.header != nil && l.header.isFields }

// isDirective reports whether the line just cut is a comment, whatever its cells hold.
func (r *rowReader) isDirective(line []byte) bool {
	if !isComment(line) {
		return false
	}
	return r.layout.hasFieldsHeader() || r.TextKey && (r.separator == csv.Spaces || r.layout.keys[0] == 1) && isDirectiveName(r.cells[0])
}

// checkDirectives marks the lines that may be directives.
func (p *fastPath) checkDirectives(l *Layout) {
	if !l.hasFieldsHeader() && (!p.rules.TextKey || p.separator != csv.Spaces) {
		return
	}
	for line, span := range p.column(1) {
		if c := p.text[span.At]; c == '#' || c == byteOrderMark {
			p.markFallback(line)
		}
	}
}

// isOnlyComment reports whether the bad line just read is a comment. A text key may start with # too, and then has values beside it.
func (r *rowReader) isOnlyComment(line []byte) bool {
	l := r.layout
	hasValue := slices.ContainsFunc(l.values, func(column int) bool { return isNumeric(cellIn(r.cells, column)) })
	isTable := r.separator == l.separator && (!l.fixedWidth || l.header.fits(r.cells))
	startsWithWord := len(r.cells) > 0 && len(r.cells[0]) > 1 && !bytes.HasSuffix(r.cells[0], []byte(":"))
	mayBeRow := r.TextKey && isTable && hasValue && startsWithWord
	return isComment(line) && !mayBeRow || r.isDirective(line)
}
