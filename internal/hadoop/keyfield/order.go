package keyfield

import (
	"bytes"
	"encoding/binary"
)

// A comparator would find and parse the fields of two keys at every step of a
// sort. Instead each key is rewritten once into a sort key: bytes whose plain
// order is the comparator's. No sort key is a prefix of another, so they can be
// joined, and inverting one reverses its order.

// The first byte of a range's sort key.
const (
	missing = iota
	negative
	present
)

// AppendSortKey appends the sort key of key. Under a nil Spec, keys order as bytes.
func (s *Spec) AppendSortKey(dst, key []byte) []byte {
	if s == nil {
		return appendText(dst, key)
	}
	for i := range s.Ranges {
		r, start := &s.Ranges[i], len(dst)
		switch text, ok := s.Select(key, r); {
		case !ok:
			dst = append(dst, missing)
		case r.Numeric:
			dst = appendNumber(dst, text)
		default:
			dst = appendText(append(dst, present), text)
		}
		if r.Reverse {
			invert(dst[start:])
		}
	}
	return dst
}

// appendText ends text with a 0, having moved the bytes 0 and 1 out of its way.
func appendText(dst, text []byte) []byte {
	start := 0
	for i, c := range text {
		if c <= 1 {
			dst, start = append(append(dst, text[start:i]...), 1, c+1), i+1
		}
	}
	return append(append(dst, text[start:]...), 0)
}

// appendNumber writes the sign, the count of whole digits, those digits, and a tail.
//
// Between equal whole parts Hadoop compares the fractions, or else the byte after
// the digits, or else the range's first byte: so 007 < 7 and apple < pear < 0.5.
// It also ties 7.0 with both 007 and 7, which no order can do; here 7.0 is 7.
func appendNumber(dst, text []byte) []byte {
	unsigned, minus := bytes.CutPrefix(text, []byte("-"))
	whole, rest := cutDigits(trimZeros(unsigned))
	var fraction []byte
	tail := byte('0')
	switch {
	case len(rest) > 0 && rest[0] != '.':
		tail = rest[0]
	case len(rest) > 0:
		fraction, _ = cutDigits(rest[1:])
		fraction = bytes.TrimRight(fraction, "0")
		if len(whole) > 0 && !minus {
			tail = whole[0]
		}
	case len(whole) > 0 && !minus:
		tail = text[0]
	}
	minus = minus && (len(whole) > 0 || len(fraction) > 0 || tail != '0')

	sign := len(dst)
	dst = append(dst, present, byte(min(len(whole), 0xff)))
	if len(whole) >= 0xff {
		dst = binary.BigEndian.AppendUint32(dst, uint32(len(whole)))
	}
	dst = append(dst, whole...)
	if len(fraction) > 0 {
		dst = append(append(append(dst, 0xff, 1), fraction...), 0)
	} else if dst = append(dst, tail^0x80); tail == 0x7f { // Java's bytes are signed
		dst = append(dst, 0)
	}
	if minus {
		dst[sign] = negative
		invert(dst[sign+1:])
	}
	return dst
}

func trimZeros(text []byte) []byte {
	for len(text) > 0 && text[0] == '0' {
		text = text[1:]
	}
	return text
}

func cutDigits(text []byte) (digits, rest []byte) {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return text[:n], text[n:]
}

func invert(sortKey []byte) {
	for i := range sortKey {
		sortKey[i] = ^sortKey[i]
	}
}
