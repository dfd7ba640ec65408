package input

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"

	"keyroute/internal/text/lines"
)

// A bzip2 file can be split, because each of its blocks opens with a 48-bit mark,
// at any bit, and decodes by itself. A split owns the blocks whose marks start in
// its bytes, and takes its lines from their text as a plain split does from a file.
const (
	blockMark  = 0x314159265359
	streamMark = 0x177245385090 // ends a stream, and another may follow
	markBits   = 48
	crcBits    = 32
	headerBits = 32

	maxStoredBlock = 4 << 20 // a block is at most 900 kB before it is coded
)

var errBlock = errors.New("bzip2 data invalid: a block is missing")

// bzip2Blocks decodes one block after another.
type bzip2Blocks struct {
	stored *bufio.Reader
	held   []byte // what has been read, from the byte of the current mark on
	heldAt int64  // its offset in the file
	window uint64

	mark     int64 // the bit at which the current mark starts
	isBlock  bool
	block    io.Reader
	splitEnd int64 // in the file
	decoded  int64
	ownedEnd int64 // in the decoded text, or -1 until that is reached
}

// nextMark reads on to the next mark that starts within limit bytes.
func (b *bzip2Blocks) nextMark(limit int) error {
	for len(b.held) < limit+markBits/8 {
		c, err := b.stored.ReadByte()
		if err != nil {
			return err
		}
		b.held, b.window = append(b.held, c), b.window<<8|uint64(c)
		for shift := range 8 {
			if found := b.window >> shift & (1<<markBits - 1); (found == blockMark || found == streamMark) && 8*len(b.held) >= shift+markBits {
				b.mark, b.isBlock = 8*(b.heldAt+int64(len(b.held)))-int64(shift)-markBits, found == blockMark
				return nil
			}
		}
	}
	return errBlock
}

// openBlock moves past the current mark and, if that opens a block, starts to decode it.
func (b *bzip2Blocks) openBlock() error {
	start, wasBlock := b.mark, b.isBlock
	if start/8 >= b.splitEnd && b.ownedEnd < 0 {
		b.ownedEnd = b.decoded
	}
	b.held, b.heldAt = b.held[start/8-b.heldAt:], start/8
	err := b.nextMark(maxStoredBlock)
	streamEnd := (start + markBits + crcBits + 7) / 8
	switch {
	case err == io.EOF && (wasBlock || b.heldAt+int64(len(b.held)) != streamEnd):
		return io.ErrUnexpectedEOF
	case err != nil:
		return err
	case !wasBlock && b.mark != 8*streamEnd+headerBits:
		return errBlock
	case wasBlock:
		b.block = bzip2.NewReader(bytes.NewReader(loneBlock(b.held, int(start%8), int(b.mark-start))))
	}
	return nil
}

// loneBlock wraps size bits of stored, from bit skip on, as a stream of one block.
func loneBlock(stored []byte, skip, size int) []byte {
	stream, bits := []byte("BZh9"), 0
	put := func(value uint64, n int) {
		for ; n > 0; n, bits = n-1, bits+1 {
			if bits%8 == 0 {
				stream = append(stream, 0)
			}
			stream[len(stream)-1] |= byte(value>>(n-1)&1) << (7 - bits%8)
		}
	}
	shifted := func(i int) byte { return stored[i]<<skip | stored[i+1]>>(8-skip) }
	for i := range size / 8 {
		stream = append(stream, shifted(i))
	}
	put(uint64(shifted(size/8)>>(8-size%8)), size%8)
	put(streamMark, markBits)
	// With one block, the stream's checksum is the block's, which follows its mark.
	for i := markBits / 8; i < min(markBits+crcBits, size)/8; i++ {
		put(uint64(shifted(i)), 8)
	}
	return stream
}

func (b *bzip2Blocks) Read(p []byte) (int, error) {
	for b.block == nil {
		if err := b.openBlock(); err != nil {
			return 0, err
		}
	}
	n, err := b.block.Read(p)
	if b.decoded += int64(n); err == io.EOF {
		b.block, err = nil, nil
	}
	return n, err
}

// copyBzip2 writes the lines that the split owns. stored is its file from s.Start on.
func (s Split) copyBzip2(to io.Writer, stored io.Reader) error {
	b := &bzip2Blocks{stored: bufio.NewReader(stored), heldAt: s.Start, splitEnd: s.Start + s.Length, ownedEnd: -1}
	err := b.nextMark(maxStoredBlock)
	first := b.mark == headerBits
	switch {
	case s.Start == 0 && (err != nil && err != io.EOF || !first):
		return errors.Join(err, errBlock)
	case err == io.EOF || err == nil && b.mark/8 >= b.splitEnd:
		return nil
	case err != nil:
		return err
	}
	offset, skipLine, done := int64(0), !first, errors.New("done")
	err = lines.EachRaw(b, func(block []byte) error {
		rest := block
		if skipLine {
			_, rest = lines.CutRaw(block)
		}
		owned := rest
		offset, skipLine = offset+int64(len(block)), false
		if b.ownedEnd < 0 {
			rest = nil
		}
		for len(rest) > 0 && offset-int64(len(rest)) <= b.ownedEnd {
			_, rest = lines.CutRaw(rest)
		}
		if _, err := to.Write(owned[:len(owned)-len(rest)]); err != nil || len(rest) == 0 {
			return err
		}
		return done
	})
	if err == done {
		return nil
	}
	return err
}
