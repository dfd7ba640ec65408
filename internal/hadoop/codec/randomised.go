package codec

import (
	"bytes"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"
)

// When its text is repetitive, Hadoop flips some bits of a bzip2 block to make it sort faster.
// bzip2 gave that up long ago, and Go's libraries refuse such a "randomised" block. The flips
// must be undone between two of the decoding steps, so this file has all four of them:
// Huffman codes, move-to-front, the Burrows-Wheeler transform, and runs.

const (
	maxBlockText    = 900_000 // before runs are expanded
	maxCodeLength   = 20
	symbolsPerTable = 50 // then the next selector picks a Huffman table
)

// openRandomised returns the text of a block, given what follows its checksum.
func openRandomised(coded []byte, checksum uint32) (io.Reader, error) {
	in := &bitReader{data: coded}
	in.read(1) // the bit that says "randomised"
	origin := in.read(24)
	lastColumn, ok := readLastColumn(in)
	if !ok || origin >= len(lastColumn) {
		return nil, errBzip2
	}
	block := invertBurrowsWheeler(lastColumn, origin)
	for at, i := int(flipGaps[0])-2, 1; at < len(block); i++ {
		block[at] ^= 1
		at += int(flipGaps[i%len(flipGaps)])
	}
	var sum blockChecksum
	_, _ = io.Copy(&sum, &runReader{block: block}) // neither side can fail
	if bits.Reverse32(uint32(sum)) != checksum {
		return nil, errBzip2
	}
	return &runReader{block: block}, nil
}

// readLastColumn undoes the Huffman and move-to-front codes.
func readLastColumn(in *bitReader) (column []byte, ok bool) {
	alphabet := readAlphabet(in)
	endSymbol := len(alphabet) + 1
	tables := make([]huffmanTable, in.read(3))
	selectors := readSelectors(in, len(tables))
	for i := range tables {
		tables[i] = readHuffmanTable(in, endSymbol+1)
	}
	weight := 1 // symbols 0 and 1 are the digits 1 and 2 of a run's length in base 2, lowest first
	for i := 0; i/symbolsPerTable < len(selectors) && len(alphabet) > 0; i++ {
		symbol := tables[selectors[i/symbolsPerTable]].read(in)
		count := 1
		switch {
		case in.failed:
			return nil, false
		case symbol == endSymbol:
			return column, true
		case symbol <= 1:
			count = weight << symbol
			weight *= 2
		default:
			moveToFront(alphabet, symbol-1)
			weight = 1
		}
		if len(column)+count > maxBlockText {
			return nil, false
		}
		for range count {
			column = append(column, alphabet[0])
		}
	}
	return nil, false
}

// readAlphabet returns the bytes that occur in the block. They are stored as a bitmap of bitmaps.
func readAlphabet(in *bitReader) (alphabet []byte) {
	rows := in.read(16)
	for c := range 256 {
		if rows&(0x8000>>(c/16)) != 0 && in.read(1) == 1 {
			alphabet = append(alphabet, byte(c))
		}
	}
	return alphabet
}

func readSelectors(in *bitReader, tables int) []byte {
	selectors := make([]byte, in.read(15))
	recent := []byte{0, 1, 2, 3, 4, 5, 6}
	for i := range selectors {
		rank := 0
		for in.read(1) == 1 {
			rank++
		}
		if rank >= tables {
			return nil
		}
		moveToFront(recent, rank)
		selectors[i] = recent[0]
	}
	return selectors
}

func moveToFront(list []byte, i int) {
	moved := list[i]
	copy(list[1:], list[:i])
	list[0] = moved
}

// huffmanTable lists the symbols of a canonical code by the length of their codes.
type huffmanTable [maxCodeLength + 1][]int

func readHuffmanTable(in *bitReader, symbols int) (table huffmanTable) {
	length := in.read(5)
	for symbol := range symbols {
		for in.read(1) == 1 { // each length is stored as steps up or down from the one before
			length += 1 - 2*in.read(1)
		}
		if length < 1 || length > maxCodeLength {
			in.failed = true
			break
		}
		table[length] = append(table[length], symbol)
	}
	return table
}

func (t *huffmanTable) read(in *bitReader) (symbol int) {
	rank := 0 // among the codes of the current length
	for _, symbols := range t[1:] {
		rank = 2*rank + in.read(1)
		if rank < len(symbols) {
			return symbols[rank]
		}
		rank -= len(symbols)
	}
	in.failed = true
	return 0
}

func invertBurrowsWheeler(lastColumn []byte, origin int) []byte {
	var starts [257]int32 // of each byte's rows in the sorted first column
	for _, c := range lastColumn {
		starts[int(c)+1]++
	}
	for c := range 256 {
		starts[c+1] += starts[c]
	}
	next := make([]int32, len(lastColumn))
	for row, c := range lastColumn {
		next[starts[c]] = int32(row)
		starts[c]++
	}
	text := make([]byte, len(lastColumn))
	row := next[origin]
	for i := range text {
		text[i] = lastColumn[row]
		row = next[row]
	}
	return text
}

// runReader expands runs: after four equal bytes comes a count of further copies.
type runReader struct {
	block  []byte
	last   byte
	copies int // of last, still to be written
}

func (r *runReader) Read(p []byte) (int, error) {
	for i := range p {
		if r.copies == 0 {
			if len(r.block) == 0 {
				return i, io.EOF
			}
			r.nextRun()
		}
		p[i] = r.last
		r.copies--
	}
	return len(p), nil
}

func (r *runReader) nextRun() {
	r.last = r.block[0]
	if len(r.block) > 4 && bytes.Equal(r.block[:3], r.block[1:4]) {
		r.copies, r.block = 4+int(r.block[4]), r.block[5:]
	} else {
		r.copies, r.block = 1, r.block[1:]
	}
}

// blockChecksum is bzip2's checksum in reverse bit order. It is IEEE's CRC-32 of the reversed bytes.
type blockChecksum uint32

func (c *blockChecksum) Write(text []byte) (int, error) {
	reversed := slices.Clone(text)
	for i, b := range text {
		reversed[i] = bits.Reverse8(b)
	}
	*c = blockChecksum(crc32.Update(uint32(*c), crc32.IEEETable, reversed))
	return len(text), nil
}

// bitReader reads the highest bit first. Past the end of its data it gives zeros, and fails.
type bitReader struct {
	data   []byte
	at     int
	failed bool
}

func (b *bitReader) read(count int) (value int) {
	if b.at+count > 8*len(b.data) {
		b.failed = true
		return 0
	}
	for range count {
		value = value<<1 | int(b.data[b.at/8]>>(7-b.at%8)&1)
		b.at++
	}
	return value
}
