package csv

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"
)

// ToUTF8 returns text as it is if that is UTF-8, and else decodes it as GBK.
func ToUTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	decoded, _ := simplifiedchinese.GBK.NewDecoder().Bytes(text) // it replaces what it cannot decode
	return decoded
}

// AppendText appends a cell that a spreadsheet will show as that text. If the spreadsheet
// would run it as a formula, or drop some of its digits, it gets an apostrophe first.
func AppendText(dst, text []byte) []byte {
	text = ToUTF8(text)
	needsQuotes := bytes.ContainsAny(text, "\",;\t\r\n")
	if needsQuotes {
		dst = append(dst, '"')
	}
	if isFormula(text) || losesDigits(text) {
		dst = append(dst, '\'')
	}
	if !needsQuotes {
		return append(dst, text...)
	}
	return append(append(dst, bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...), '"')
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
