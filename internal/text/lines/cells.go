package lines

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// Not every byte that starts a separator ends a cell: it may be inside quotes, or be
// the second half of ||. Following such state byte by byte would take ten times as long as
// indexing. So it is worked out on masks, 64 bytes at a time, and the index ignores the rest.

type cellMasks struct {
	ignored, quotes, ends, found byteMask
}

// longestSeparator keeps a separator within two words of a mask.
const longestSeparator = 64

// TakeCells is Take for a table. A separator may have several bytes, and its mark is then at the first.
// If allowsQuotes is set, the separator is one byte, and does not count inside a quoted cell.
// The lines of such a cell are joined, which changes the block. watched must then be the quote.
func (x *Index) TakeCells(block []byte, separator string, allowsQuotes bool, watched *ByteSet) {
	x.choose(block)
	x.Doubtful, x.IsCutShort = x.Doubtful[:0], false
	// Most text has no quote, which marking finds out by itself. But after some, more are likely.
	expectsQuotes := allowsQuotes && x.HasWatched && watched.isIn(x.Text)
	if len(separator) == 1 && !expectsQuotes {
		x.mark(separator[0], &noBytes, watched)
		if !allowsQuotes || !x.HasWatched {
			return
		}
	}
	if x.masks == nil {
		x.masks = new(cellMasks)
	}
	switch {
	case len(x.Text) > window || len(separator) > longestSeparator:
		x.takeDoubtful(block, separator[0], allowsQuotes)
	case allowsQuotes:
		x.ignoreQuoted(block, separator[0])
	default:
		x.ignorePartial(separator)
	}
	x.mark(separator[0], &x.masks.ignored, watched)
}

// takeDoubtful takes one record that is too long for the masks, or that may be.
func (x *Index) takeDoubtful(block []byte, separator byte, allowsQuotes bool) {
	length, isWhole := bytes.IndexByte(block, '\n')+1, true
	if allowsQuotes {
		length, isWhole = JoinRecord(block, separator)
		x.HasJoints = true
	}
	x.Text, x.Doubtful, x.IsCutShort = block[:length], append(x.Doubtful[:0], 0), !isWhole
}

// chunks returns how many words of a mask stand for Text.
func (x *Index) chunks() int { return (len(x.Text) + 63) / 64 }

// ignorePartial ignores every byte but those that start a whole separator.
func (x *Index) ignorePartial(separator string) {
	ignored, found := x.masks.ignored[:x.chunks()], &x.masks.found
	clear(ignored)
	for offset, wanted := range []byte(separator) {
		clear(found[:len(ignored)])
		found.find(x.Text[min(offset, len(x.Text)):], wanted)
		for i := range ignored {
			ignored[i] |= ^found[i]
		}
	}
	var before uint64 // the starts in the chunk before
	for i := range ignored {
		starts := ^ignored[i]
		for {
			var covered uint64
			for offset := 1; offset < len(separator); offset++ {
				covered |= starts<<offset | before>>(64-offset)
			}
			if starts&covered == 0 {
				break
			}
			starts &^= lowestBit(starts & covered) // of two that overlap, the first counts
		}
		ignored[i], before = ^starts, starts
	}
}

// ignoreQuoted ignores the bytes that follow an odd number of quotes in their line.
// A quote in the middle of an unquoted cell is text, and is not counted.
func (x *Index) ignoreQuoted(block []byte, separator byte) {
	m := x.masks
	joinedUpTo := 0
	m.quotes.find(x.Text, '"')
	m.ends.find(x.Text, '\n')
	m.found.find(x.Text, separator)

	var startsInside uint64 // all ones or none
	lastBorder := uint64(1)
	for i := range x.chunks() {
		quotes, ends := m.quotes[i], m.ends[i]
		var inside, borders, checked uint64
		for {
			inside = oddSoFar(quotes) ^ startsInside
			// An opening quote follows the start of its cell, or is the second of a doubled one.
			borders = m.found[i] | ends | quotes
			unusual := quotes&inside&^(borders<<1|lastBorder) | ends&inside
			first := lowestBit(unusual &^ checked)
			if first == 0 {
				break
			}
			checked |= first
			at := 64*i + bits.TrailingZeros64(first)
			if x.Text[at] == '\n' && at >= joinedUpTo {
				start := bytes.LastIndexByte(x.Text[:at], '\n') + 1
				length, isWhole := JoinRecord(block[start:], separator)
				x.HasJoints = true
				if joinedUpTo = start + length; joinedUpTo > len(x.Text) || !isWhole {
					x.leaveRecord(block, start, separator)
					m.ignored[i] = inside
					return
				}
			}
			if x.Text[at] != Joint && !x.isSound(at, separator) {
				quotes ^= first // drops a stray quote, or closes an open one at the end of its line
			}
		}
		m.ignored[i] = inside
		startsInside, lastBorder = -(inside >> 63), borders>>63
	}
}

// leaveRecord ends Text before a record that goes on past it. The first is taken alone.
func (x *Index) leaveRecord(block []byte, start int, separator byte) {
	if x.Text = x.Text[:start]; start == 0 {
		x.takeDoubtful(block, separator, true)
	}
}

// isSound reports whether the byte at an offset is a quote with only blanks before it in its cell.
// If it is the end of a line inside quotes, that line is doubtful. So is one with a quote after a byte order mark.
func (x *Index) isSound(at int, separator byte) bool {
	before := x.Text[:at]
	for len(before) > 0 && (before[len(before)-1] == ' ' || before[len(before)-1] == '\t') {
		before = before[:len(before)-1]
	}
	if x.Text[at] == '\n' || bytes.HasSuffix(before, BOM) {
		x.Doubtful = append(x.Doubtful, int32(at))
		return x.Text[at] == '"'
	}
	return len(before) == 0 || before[len(before)-1] == separator || before[len(before)-1] == '\n'
}

func lowestBit(w uint64) uint64 { return w & -w }

// oddSoFar sets each bit that has an odd number of set bits at or below it.
func oddSoFar(w uint64) uint64 {
	w ^= w << 1
	w ^= w << 2
	w ^= w << 4
	w ^= w << 8
	w ^= w << 16
	return w ^ w<<32
}

// find sets the words that stand for text to where it has a byte.
func (m *byteMask) find(text []byte, wanted byte) {
	at := m.findVectors(text, wanted)
	clear(m[at/64 : (len(text)+63)/64])
	for ; at+8 <= len(text); at += 8 {
		const gatherTopBits = 0x0002040810204081
		hits := equalBytes(binary.LittleEndian.Uint64(text[at:]), wanted)
		m[at/64] |= hits * gatherTopBits >> 56 << (at % 64)
	}
	for ; at < len(text); at++ {
		if text[at] == wanted {
			m[at/64] |= 1 << (at % 64)
		}
	}
}
