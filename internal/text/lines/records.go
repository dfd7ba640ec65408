package lines

import "bytes"

// In CSV a quoted cell may hold line ends, so a record may have several lines. All that reads rows
// takes a line at a time. So such a record is first made one line, in place: each line end in a cell becomes Joint.
//
// A cell's lines are joined only if its closing quote comes within MaxJoined bytes, and ends the cell.
// Otherwise the opening quote is left open, and so a row that was cut short takes no other row with it.

const (
	// Joint stands for a line end in a cell. A normalized block has no other.
	Joint = '\r'
	// MaxJoined is the longest cell that may hold line ends.
	MaxJoined = 128 << 10
)

// JoinRecord makes the first record of a normalized block one line, and returns its length with the LF.
// isWhole is false if the block ends in a quoted cell, which the next block may yet close.
func JoinRecord(block []byte, separator byte) (length int, isWhole bool) {
	lineEnd := bytes.IndexByte(block, '\n')
	start := lineEnd - len(TrimBOMs(block[:lineEnd]))
	if bytes.HasPrefix(block[start:], []byte("# ")) { // a quote in a comment opens no cell
		return lineEnd + 1, true
	}
	for {
		at := skipBlanks(block, start)
		if block[at] == '"' {
			cell := block[at+1:]
			closing := closingQuote(cell)
			if at+1+closing < lineEnd {
				at += 1 + closing
			} else if closing <= MaxJoined && endsCell(cell, closing, separator) {
				replaceLineEnds(cell[:closing])
				at += 1 + closing
				lineEnd = at + bytes.IndexByte(block[at:], '\n')
			} else {
				return lineEnd + 1, closing < len(cell) || closing > MaxJoined
			}
		}
		next := bytes.IndexByte(block[at:lineEnd], separator)
		if next < 0 {
			return lineEnd + 1, true
		}
		start = at + next + 1
	}
}

// TrimBOMs drops the byte order marks that cat leaves at the start of a line.
func TrimBOMs(line []byte) []byte {
	for bytes.HasPrefix(line, BOM) {
		line = line[len(BOM):]
	}
	return line
}

func skipBlanks(text []byte, at int) int {
	for at < len(text) && (text[at] == ' ' || text[at] == '\t') {
		at++
	}
	return at
}

// closingQuote returns the offset of the first quote that is not doubled, or else the length of text.
func closingQuote(text []byte) int {
	for at := 0; ; at += len(`""`) {
		next := bytes.IndexByte(text[at:], '"')
		if next < 0 {
			return len(text)
		}
		at += next
		if at+1 == len(text) || text[at+1] != '"' {
			return at
		}
	}
}

// endsCell reports whether only blanks stand between a closing quote and a separator or line end.
func endsCell(text []byte, closing int, separator byte) bool {
	next := skipBlanks(text, closing+1)
	return next < len(text) && (text[next] == separator || text[next] == '\n' || text[next] == '\r')
}

func replaceLineEnds(cell []byte) {
	for at := bytes.IndexByte(cell, '\n'); at >= 0; at = bytes.IndexByte(cell, '\n') {
		cell[at], cell = Joint, cell[at+1:]
	}
}

// SureRecordStart is for a reader that is to start in the middle of a file. raw is whole lines, as they are stored.
// It returns the offset of the first that cannot be inside a cell, and false if it needs more of the file to tell.
//
// A line inside a cell is followed by that cell's closing quote. So any line is outside if the next quote could not be one.
func SureRecordStart(raw []byte, separator byte) (start int, isSure bool) {
	for {
		rest := raw[start:]
		closing := closingQuote(rest)
		if closing > MaxJoined && closing-bytes.Count(rest[:closing], []byte("\r\n")) > MaxJoined {
			return start, true
		}
		if closing == len(rest) {
			return start, false
		}
		if !endsCell(rest, closing, separator) {
			return start, true
		}
		_, after := CutRaw(rest[closing:])
		start = len(raw) - len(after)
	}
}
