package csv

import "bytes"

// AppendText appends a cell that a spreadsheet will show as that text. If the spreadsheet
// would run it as a formula, or drop some of its digits, it gets an apostrophe first.
func AppendText(dst, text []byte) []byte {
	needsQuotes := bytes.ContainsAny(text, "\",;\t\r\n")
	if needsQuotes {
		dst = append(dst, '"')
	}
	if needsApostrophe(text) {
		dst = append(dst, '\'')
	}
	if !needsQuotes {
		return append(dst, text...)
	}
	return append(append(dst, bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...), '"')
}

// AppendCell appends a cell as RFC 4180 has it, for a program to read.
func AppendCell(dst, text []byte) []byte {
	if !bytes.ContainsAny(text, "\",\r\n") {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	dst = append(dst, bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...)
	return append(dst, '"')
}

// AppendLine appends cells of text with commas between them, and no line end.
func AppendLine(dst []byte, cells []string) []byte {
	for i, cell := range cells {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = AppendText(dst, []byte(cell))
	}
	return dst
}

// TrimApostrophe undoes the apostrophe that AppendText adds.
func TrimApostrophe(cell []byte) []byte {
	if text, found := bytes.CutPrefix(cell, []byte("'")); found && needsApostrophe(text) {
		return text
	}
	return cell
}

// needsApostrophe looks past any that text has, so that 007 and '007 stay apart.
func needsApostrophe(text []byte) bool {
	for len(text) > 0 && text[0] == '\'' {
		text = text[1:]
	}
	return isFormula(text) || losesDigits(text)
}

func isFormula(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\r\n")
	return len(text) > 0 && bytes.IndexByte([]byte("=+-@"), text[0]) >= 0
}

// losesDigits reports whether text is a number with a leading zero, or with more digits than a spreadsheet keeps.
func losesDigits(text []byte) bool {
	const keptDigits = 15
	return len(text) > 1 && (text[0] == '0' || len(text) > keptDigits) && len(bytes.TrimLeft(text, "0123456789")) == 0
}
