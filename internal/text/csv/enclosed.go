package csv

import (
	"bytes"

	"keyroute/internal/text/lines"
)

// With a comma or semicolon, a quote at the start of a cell opens it, as RFC 4180 says. Other tables have
// no such standard, and their cells may start with a stray quote. So there, quotes count only around a whole
// cell. Between spaces, brackets do too, and a backslash escapes a quote, as in the logs of web servers.

// enclosedLength returns the length of the whole cell that text starts with, if that is in quotes or brackets. Else it returns 0.
func enclosedLength(text []byte, separator string) int {
	var length int
	switch {
	case len(text) < 2:
		return 0
	case text[0] == '"':
		length = quotedLength(text, separator == Spaces)
	case text[0] == '[' && separator == Spaces:
		// A second [ shows a row that has run into another.
		if end := bytes.IndexByte(text, ']'); end > 0 && bytes.IndexByte(text[1:end], '[') < 0 {
			length = end + 1
		}
	}
	if length == 0 {
		return 0
	}
	rest := text[length:]
	for !bytes.HasPrefix(rest, []byte(separator)) && len(rest) > 0 {
		if rest[0] != ' ' {
			return 0
		}
		rest = rest[1:]
	}
	return length
}

// quotedLength returns the offset after the closing quote, or 0 if there is none.
func quotedLength(text []byte, hasEscapes bool) int {
	for at := 1; ; at++ {
		next := bytes.IndexByte(text[at:], '"')
		if next < 0 {
			return 0
		}
		at += next
		backslashes := at - len(bytes.TrimRight(text[:at], `\`))
		switch {
		case hasEscapes && backslashes%2 == 1:
		case at+1 < len(text) && text[at+1] == '"':
			at++
		default:
			return at + 1
		}
	}
}

// CutRow is Cut for a row of a log, whose cells may be enclosed under every separator.
func (c *Cells) CutRow(line []byte, separator string) (cells [][]byte, closed bool) {
	if AllowsQuotes(separator) {
		return c.Cut(line, separator)
	}
	c.Reset()
	for more := true; more && len(c.cells) <= lines.MaxCells; {
		length := enclosedLength(line, separator)
		after, rest, found := cut(line[length:], separator)
		if cell := Trim(line[:length+len(after)]); len(cell) > 0 || separator != Spaces {
			c.cells = append(c.cells, c.open(cell, separator))
		}
		line, more = rest, found
	}
	return c.cells, true
}

// open takes the quotes or brackets off a trimmed cell, if they enclose all of it. Brackets around nothing are text.
func (c *Cells) open(cell []byte, separator string) []byte {
	if len(cell) == 0 || enclosedLength(cell, separator) != len(cell) {
		return cell
	}
	inside := Trim(cell[1 : len(cell)-1])
	switch {
	case cell[0] == '[' && len(inside) == 0:
		return cell
	case cell[0] == '"' && bytes.Contains(inside, []byte(`""`)):
		return bytes.ReplaceAll(inside, []byte(`""`), []byte(`"`))
	}
	return inside
}

// Index indexes the first lines of a normalized block, so that its marks are where CutRow would cut.
func Index(index *lines.Index, block []byte, separator string) {
	watched := &quotes
	if separator == Spaces {
		watched = &quotesBracketsAndTabs
	}
	index.TakeCells(block, separator, AllowsQuotes(separator), watched)
	if index.HasWatched && !AllowsQuotes(separator) {
		dropEnclosedMarks(index, separator)
	}
}

var quotes, quotesBracketsAndTabs = lines.NewByteSet(`"`), lines.NewByteSet("\"[\t")

// dropEnclosedMarks takes out of an index the separators that lie inside a cell.
func dropEnclosedMarks(index *lines.Index, separator string) {
	text, marks := index.Text, index.Marks
	kept, next := int32(1), int32(1)
	for line, end := range index.Ends {
		lineEnd := marks[end]
		for start := marks[kept-1] + 1; next <= end; next++ {
			if start < lineEnd && (text[start] == '"' || text[start] == '[') && !closesAt(text, start, marks[next]) {
				cellEnd := start + int32(enclosedLength(text[start:lineEnd], separator))
				for marks[next] < cellEnd {
					next++
				}
			}
			marks[kept], start = marks[next], marks[next]+int32(len(separator))
			kept++
		}
		index.Ends[line] = kept - 1
	}
	index.Marks = marks[:kept]
}

// closesAt reports whether a quote that can only be a closing one stands right before the next mark, as in most quoted cells.
func closesAt(text []byte, start, mark int32) bool {
	return mark-start > 2 && text[start] == '"' && text[mark-1] == '"' && text[mark-2] != '"' && text[mark-2] != '\\'
}
