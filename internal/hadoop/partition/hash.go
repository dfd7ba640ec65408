// Package partition sends keys to reducers as Hadoop's stock partitioners do.
package partition

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"

	"keyroute/internal/hadoop/keyfield"
)

// Max is the most partitions that a job may have: part-99999 is the last name that sorts.
const Max = 100_000

// Func returns the partition of a key.
type Func func(key []byte) int

// Hash is Hadoop's HashPartitioner for text keys.
func Hash(reducers int) Func {
	if reducers == 1 {
		return func([]byte) int { return 0 }
	}
	// The remainder comes from two multiplications, since a division would cost as much as the hash.
	inverse := ^uint64(0)/uint64(reducers) + 1
	return func(key []byte) int {
		remainder, _ := bits.Mul64(inverse*uint64(hashBytes(1, key)&0x7fffffff), uint64(reducers))
		return int(remainder)
	}
}

// Offset is Hadoop's HashPartitioner for keys that are byte offsets.
func Offset(offset int64, reducers int) int {
	return reduce(uint32(offset^offset>>32), reducers)
}

// KeyField is Hadoop's KeyFieldBasedPartitioner.
func KeyField(spec keyfield.Spec, reducers int) Func {
	if len(spec.Ranges) == 0 {
		return func(key []byte) int {
			var hash uint32
			for _, unit := range JavaString(key) {
				hash = 31*hash + uint32(unit)
			}
			return reduce(hash, reducers)
		}
	}
	return func(key []byte) int {
		key = Recode(key)
		var hash uint32
		for i := range spec.Ranges {
			selected, _ := spec.Select(key, &spec.Ranges[i])
			hash = hashBytes(hash, selected)
		}
		return reduce(hash, reducers)
	}
}

// OfField is KeyFieldBasedPartitioner for a key whose only range selects field.
func OfField(field []byte, reducers int) int { return reduce(hashBytes(0, field), reducers) }

// hashBytes continues hash = 31*hash + b over signed bytes, eight at a step while they are ASCII.
func hashBytes(hash uint32, b []byte) uint32 {
	for ; len(b) >= 8; b = b[8:] {
		w := binary.LittleEndian.Uint64(b)
		if w&0x8080808080808080 != 0 {
			break
		}
		w = w&0x00ff00ff00ff00ff*31 + w>>8&0x00ff00ff00ff00ff
		w = w&0x0000ffff0000ffff*(31*31) + w>>16&0x0000ffff0000ffff
		const power4 = 31 * 31 * 31 * 31
		hash = hash*(power4*power4%(1<<32)) + uint32(w)*power4 + uint32(w>>32)
	}
	for _, c := range b {
		hash = 31*hash + uint32(int8(c))
	}
	return hash
}

func reduce(hash uint32, reducers int) int {
	return int(hash & 0x7fffffff % uint32(reducers))
}

// JavaString returns the UTF-16 units that Java decodes from text.
func JavaString(text []byte) []uint16 {
	return utf16.Encode([]rune(string(Recode(text))))
}

// Recode returns text after a round trip through a Java string.
func Recode(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	var valid []byte
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			size = invalidLength(text)
		}
		valid, text = utf8.AppendRune(valid, r), text[size:]
	}
	return valid
}

// invalidLength returns how many bytes Java replaces with one U+FFFD: the longest
// start of a valid sequence, or an encoded surrogate. Go would replace each byte.
func invalidLength(text []byte) int {
	n := 1
	if len(text) > 1 && text[0] == 0xed && !utf8.RuneStart(text[1]) {
		if n = 2; len(text) > 2 && !utf8.RuneStart(text[2]) {
			n = 3
		}
		return n
	}
	for n < len(text) && !utf8.FullRune(text[:n+1]) {
		n++
	}
	return n
}
