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

// Cells cuts lines into trimmed cells, the way people save tables.
type Cells struct {
	cells    [][]byte
	unquoted []byte
}

// Cut returns the cells of line, which last until the next call. Lines that are
// separated by semicolons or commas may be quoted CSV; closed is false if a
// quote is left open. Cutting stops after MaxCells+1.
func (c *Cells) Cut(line []byte, separator string) (cells [][]byte, closed bool) {
	c.cells, c.unquoted, closed = c.cells[:0], c.unquoted[:0], true
	csv := separator == "," || separator == ";"
	for more := true; more && len(c.cells) <= lines.MaxCells; {
		var cell []byte
		if separator == Spaces || csv {
			line = trimLeft(line)
		}
		if csv && len(line) > 0 && line[0] == '"' {
			cell, line, more, closed = c.cutQuoted(line[1:], separator)
		} else {
			cell, line, more = cut(line, separator)
		}
		if cell = trim(cell); len(cell) > 0 || separator != Spaces {
			c.cells = append(c.cells, cell)
		}
	}
	return c.cells, closed
}

// cutQuoted reads a cell whose opening quote is gone.
func (c *Cells) cutQuoted(line []byte, separator string) (cell, rest []byte, more, closed bool) {
	start := len(c.unquoted)
	for {
		cell, line, closed = cut(line, `"`)
		c.unquoted = append(c.unquoted, cell...)
		if len(line) == 0 || line[0] != '"' {
			break
		}
		c.unquoted, line = append(c.unquoted, '"'), line[1:]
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

func trim(text []byte) []byte {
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
