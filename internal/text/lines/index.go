package lines

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// window is how much text one Take covers: with its marks it fits the L1 cache.
const window = 16 << 10

// storeAhead is how far the vector kernels may store past their counts. They check no bounds.
const storeAhead = 32

// Index locates every cell of some lines in one pass over their bytes.
//
//	Text   a , b LF c LF
//	Marks  -1  1  3  5      the offset before the text, then each separator and LF
//	Ends   2  3             which marks are LFs
//
// So a cell lies between two neighbouring marks, and a line between two ends.
type Index struct {
	Text  []byte
	Marks []int32
	Ends  []int32
	// Doubtful is set by TakeCells. It has an offset in each line whose marks may be wrong, in order.
	Doubtful []int32
	// HasWatched reports whether Text has one of the bytes that TakeCells was to watch for.
	HasWatched bool
	// HasJoints is set once TakeCells may have joined lines, now or in an earlier call.
	HasJoints bool
	// IsCutShort is set by TakeCells if the block ends inside a quoted cell of its first record.
	IsCutShort bool

	masks *cellMasks // nil until TakeCells needs it
}

// byteMask has a bit for each byte of a window: the lowest bit of the first word is the first byte.
type byteMask [window / 64]uint64

func (m *byteMask) has(at int) bool { return m[at/64]>>(at%64)&1 != 0 }

var noBytes byteMask

// ByteSet is a few ASCII bytes that differ in their low four bits. Marking looks for them at almost no cost.
type ByteSet struct {
	byLowBits [16]byte // each member in its place; the other places have a byte that does not belong there
	members   string
}

// NewByteSet returns the set of some bytes.
func NewByteSet(members string) ByteSet {
	set := ByteSet{members: members}
	set.byLowBits[0] = 1
	for _, c := range []byte(members) {
		set.byLowBits[c%16] = c
	}
	return set
}

var noneWatched = NewByteSet("")

func (s *ByteSet) isIn(text []byte) bool {
	return slices.ContainsFunc([]byte(s.members), func(c byte) bool { return bytes.IndexByte(text, c) >= 0 })
}

// Take indexes the first lines of a normalized block, at least one, and returns the others.
func (x *Index) Take(block []byte, separator byte) (rest []byte) {
	x.choose(block)
	x.mark(separator, &noBytes, &noneWatched)
	return block[len(x.Text):]
}

// choose sets Text to the lines that fit the window, or else to the first line.
func (x *Index) choose(block []byte) {
	size := bytes.LastIndexByte(block[:min(len(block), window)], '\n') + 1
	if size == 0 {
		size = bytes.IndexByte(block, '\n') + 1
	}
	x.Text = block[:size]
}

// mark fills Marks and Ends. Within a window, a separator that is in ignored gets no mark.
func (x *Index) mark(separator byte, ignored *byteMask, watched *ByteSet) {
	x.Marks, x.Ends, x.HasWatched = append(x.Marks[:0], -1), x.Ends[:0], false
	if len(x.Text) > window {
		x.markLongLine(separator)
		x.HasWatched = watched.isIn(x.Text)
		return
	}
	most := len(x.Text) + storeAhead
	x.Marks, x.Ends = slices.Grow(x.Marks, most), slices.Grow(x.Ends, most)
	done := x.markVectors(separator, ignored, watched)
	x.markWords(separator, ignored, done)
	x.HasWatched = x.HasWatched || watched.isIn(x.Text[done:])
}

// MaxCells is the most cells that a line is cut into. All that follows is one more.
const MaxCells = 1 << 16

func (x *Index) markLongLine(separator byte) {
	for at := 0; len(x.Marks) <= MaxCells; at++ {
		i := bytes.IndexByte(x.Text[at:len(x.Text)-1], separator) // which may be LF
		if i < 0 {
			break
		}
		at += i
		x.Marks = append(x.Marks, int32(at))
	}
	x.Ends = append(x.Ends, int32(len(x.Marks)))
	x.Marks = append(x.Marks, int32(len(x.Text)-1))
}

// Line returns a line of Text, without its LF.
func (x *Index) Line(i int) []byte {
	first := int32(0)
	if i > 0 {
		first = x.Ends[i-1]
	}
	return x.Text[x.Marks[first]+1 : x.Marks[x.Ends[i]]]
}

const ones = 0x0101010101010101

// equalBytes returns a word with the top bit set in each byte of w that is wanted.
func equalBytes(w uint64, wanted byte) uint64 {
	const low7 = 0x7f * ones
	w ^= ones * uint64(wanted)
	return ^((w&low7 + low7) | w | low7)
}

// markWords is the portable twin of markVectors. It marks Text from an offset on.
func (x *Index) markWords(separator byte, ignored *byteMask, at int) {
	text, marks, ends := x.Text, x.Marks, x.Ends
	mark := func(i int) {
		if text[i] == '\n' {
			ends = append(ends, int32(len(marks)))
		} else if ignored.has(i) {
			return
		}
		marks = append(marks, int32(i))
	}
	for ; at+8 <= len(text); at += 8 {
		w := binary.LittleEndian.Uint64(text[at:])
		for hits := equalBytes(w, '\n') | equalBytes(w, separator); hits != 0; hits &= hits - 1 {
			mark(at + bits.TrailingZeros64(hits)/8)
		}
	}
	for ; at < len(text); at++ {
		if text[at] == '\n' || text[at] == separator {
			mark(at)
		}
	}
	x.Marks, x.Ends = marks, ends
}
