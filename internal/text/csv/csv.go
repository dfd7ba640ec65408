// Package csv cuts a line into cells, the way people save tables.
package csv

import (
	"bytes"

	"keyroute/internal/text/lines"
)

// Spaces is the separator that stands for runs of spaces.
const Spaces = " "

// Separator returns the first of tab, semicolon and comma that line holds,
// else Spaces. A semicolon inside a quoted cell does not count.
func Separator(line []byte) string {
	if bytes.IndexByte(line, '\t') >= 0 {
		return "\t"
	}
	comma := bytes.IndexByte(line, ',') >= 0
	if bytes.IndexByte(line, ';') >= 0 && (!comma || holdsUnquoted(line, ';')) {
		return ";"
	}
	if comma {
		return ","
	}
	return Spaces
}

func holdsUnquoted(line []byte, wanted byte) bool {
	quoted := false
	for _, c := range line {
		if c == wanted && !quoted {
			return true
		}
		quoted = quoted != (c == '"')
	}
	return false
}

// AllowsQuotes reports whether cells are quoted as in CSV.
func AllowsQuotes(separator string) bool { return separator == "," || separator == ";" }

// Cells cuts lines into trimmed cells. What it returns lasts until the next Cut or Reset.
type Cells struct {
	cells    [][]byte
	unquoted []byte
}

// Reset forgets the cells so far.
func (c *Cells) Reset() { c.cells, c.unquoted = c.cells[:0], c.unquoted[:0] }

// Cut returns the cells of line. closed is false if a quote is left open. Cutting stops after MaxCells+1.
func (c *Cells) Cut(line []byte, separator string) (cells [][]byte, closed bool) {
	c.Reset()
	closed = true
	allowsQuotes := AllowsQuotes(separator)
	for more := true; more && len(c.cells) <= lines.MaxCells; {
		var cell []byte
		if separator == Spaces || allowsQuotes {
			line = trimLeft(line)
		}
		if allowsQuotes && len(line) > 0 && line[0] == '"' {
			cell, line, more, closed = c.cutQuoted(line[1:], separator)
		} else {
			cell, line, more = cut(line, separator)
		}
		if cell = Trim(cell); len(cell) > 0 || separator != Spaces {
			c.cells = append(c.cells, cell)
		}
	}
	return c.cells, closed
}

// Clean returns the cell that CutRow would make of the text between two separators.
func (c *Cells) Clean(text []byte, separator string) []byte {
	text = Trim(text)
	if !AllowsQuotes(separator) {
		return c.open(text, separator)
	}
	if len(text) == 0 || text[0] != '"' {
		return text
	}
	cell, _, _, _ := c.cutQuoted(text[1:], separator)
	return Trim(cell)
}

// cutQuoted reads a cell whose opening quote is gone.
func (c *Cells) cutQuoted(line []byte, separator string) (cell, rest []byte, more, closed bool) {
	cell, line, closed = cut(line, `"`)
	if len(line) == 0 {
		return cell, nil, false, closed
	}
	if line[0] == separator[0] {
		return cell, line[1:], true, closed
	}
	// Doubled quotes, or text after the closing one, need a copy.
	start := len(c.unquoted)
	c.unquoted = append(c.unquoted, cell...)
	for len(line) > 0 && line[0] == '"' {
		cell, line, closed = cut(line[1:], `"`)
		c.unquoted = append(append(c.unquoted, '"'), cell...)
	}
	cell, rest, more = cut(line, separator)
	c.unquoted = append(c.unquoted, cell...)
	return c.unquoted[start:], rest, more, closed
}

func cut(line []byte, separator string) (before, after []byte, found bool) {
	if len(separator) > 1 {
		return bytes.Cut(line, []byte(separator))
	}
	if i := bytes.IndexByte(line, separator[0]); i >= 0 {
		return line[:i], line[i+1:], true
	}
	return line, nil, false
}

// Only ASCII blanks are trimmed: in GBK, other bytes are halves of characters.
func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func trimLeft(text []byte) []byte {
	for len(text) > 0 && isBlank(text[0]) {
		text = text[1:]
	}
	return text
}

// Trim drops the spaces and tabs around a cell.
func Trim(text []byte) []byte {
	for len(text) > 0 && isBlank(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return trimLeft(text)
}

// TrimEmpty drops the empty cells that spreadsheets leave at the end of a row.
func TrimEmpty(cells [][]byte) [][]byte {
	for len(cells) > 0 && len(cells[len(cells)-1]) == 0 {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// Unquote drops the quotes that some programs put around every cell, even between tabs.
func Unquote(cell []byte) []byte {
	if n := len(cell); n >= 2 && cell[0] == '"' && cell[n-1] == '"' {
		return cell[1 : n-1]
	}
	return cell
}
