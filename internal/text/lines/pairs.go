package lines

import "bytes"

// KeyCut says where Streaming cuts a line into key and value: at the
// Fields-th Separator. A line with fewer is all key.
type KeyCut struct {
	Separator string
	Fields    int
}

// KeyLength returns the length of the key that starts line.
func (k KeyCut) KeyLength(line []byte) int {
	end := -len(k.Separator)
	for range max(k.Fields, 1) {
		from := end + len(k.Separator)
		i := bytes.Index(line[from:], []byte(k.Separator))
		if i < 0 {
			return len(line)
		}
		end = from + i
	}
	return end
}

// Pair is a line, with its LF, whose first Key bytes are its key.
type Pair struct {
	Start, Key, End int32
}

// Cutter finds the keys of whole blocks.
type Cutter struct {
	KeyCut
	index Index
	pairs []Pair
}

// Take cuts the first lines of a normalized block and returns the others.
// The pairs point into block and last until the next call.
func (c *Cutter) Take(block []byte) (pairs []Pair, rest []byte) {
	rest = c.index.Take(block, c.Separator[0])
	marks, fields, first := c.index.Marks, int32(max(c.Fields, 1)), int32(0)
	pairs = c.pairs[:0]
	for _, last := range c.index.Ends {
		start := marks[first] + 1
		pairs = append(pairs, Pair{start, marks[first+min(fields, last-first)] - start, marks[last] + 1})
		first = last
	}
	if len(c.Separator) > 1 || c.Fields > MaxCells {
		for i, p := range pairs {
			pairs[i].Key = int32(c.KeyLength(block[p.Start : p.End-1]))
		}
	}
	c.pairs = pairs
	return pairs, rest
}
