// Package lines reads text as Hadoop does: bytes, ended by LF, CRLF or a lone CR.
//
// Lines travel in blocks. A block is many whole lines in one slice, so the hot
// loops above this package make no call and no allocation per line.
package lines

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"sync"

	"keyroute/internal/offheap"
)

const (
	// MaxLength is the longest line, not counting its end.
	MaxLength = 128 << 20

	// blockSize stays in the L2 cache between the read and the parse.
	blockSize = 128 << 10
)

// BOM is UTF-8's byte order mark.
var BOM = []byte("\xef\xbb\xbf")

// ErrTooLong reports a line past MaxLength.
var ErrTooLong = errors.New("a line is longer than the limit of 128 MiB: is this a text file?")

// spare follows the text in a buffer: one byte for the LF that Normalize may add, and the padding.
const spare = 1 + offheap.Padding

var buffers = sync.Pool{New: func() any { return new([blockSize + spare]byte) }}

// reader cuts a stream into blocks.
type reader struct {
	src        io.Reader
	buf        []byte
	long       []byte // takes the place of the first buffer, for a line that is longer
	start, end int    // buf[start:end] is read but not yet handed out
	err        error
}

// Each calls use with every block of src, in which each line ends in one LF.
// A block has offheap.Padding bytes of spare capacity.
// use may change a block, which lasts until use returns.
func Each(src io.Reader, use func(block []byte) error) error {
	return EachRaw(src, func(block []byte) error { return use(Normalize(block)) })
}

// EachRaw is Each with the line ends left as they were stored.
func EachRaw(src io.Reader, use func(block []byte) error) error {
	buffer := buffers.Get().(*[blockSize + spare]byte)
	r := reader{src: src, buf: buffer[:]}
	defer func() {
		buffers.Put(buffer)
		offheap.Free(r.long)
	}()
	for {
		block, err := r.next()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		if err := use(block); err != nil {
			return err
		}
	}
}

func (r *reader) next() ([]byte, error) {
	r.end = copy(r.buf, r.buf[r.start:r.end])
	r.start = 0
	for r.err == nil {
		if r.end+spare >= len(r.buf) {
			if err := r.grow(); err != nil {
				return nil, err
			}
		}
		from := max(r.end-1, 0) // the byte before may be a CR that waited for its LF
		// Reads stay small in a large buffer too, so that it is touched only as far as its line goes.
		var n int
		n, r.err = r.src.Read(r.buf[r.end:min(r.end+blockSize, len(r.buf)-spare)])
		r.end += n
		if r.end > MaxLength && !bytes.ContainsAny(r.buf[min(from, MaxLength):MaxLength+1], "\r\n") {
			r.err = ErrTooLong
		} else if cut := lastEnd(r.buf[from:r.end]); cut > 0 {
			r.start = from + cut
			return r.buf[:r.start], nil
		}
	}
	if r.err != io.EOF || r.end == 0 {
		return nil, r.err
	}
	r.start = r.end
	return r.buf[:r.end], nil
}

// grow takes large steps, because untouched memory costs nothing and each copy does.
func (r *reader) grow() error {
	size := 32 * r.end
	if size > MaxLength/2 {
		size = MaxLength + len("\r\n")
	}
	bigger, err := offheap.Alloc[byte](size + spare)
	if err != nil {
		return err
	}
	copy(bigger, r.buf[:r.end])
	offheap.Free(r.long)
	r.buf, r.long = bigger, bigger
	return nil
}

// lastEnd returns the offset after the last line end in text, or 0. A CR in the
// final byte does not count, since an LF may follow it.
func lastEnd(text []byte) int {
	for i := len(text) - 1; i >= 0; i-- {
		if c := text[i]; c == '\n' || c == '\r' && i < len(text)-1 {
			return i + 1
		}
	}
	return 0
}

// IsNormal reports whether each line of a raw block ends in one LF already.
func IsNormal(block []byte) bool {
	return bytes.HasSuffix(block, []byte{'\n'}) && bytes.IndexByte(block, '\r') < 0
}

// Normalize rewrites a raw block in place so that each line ends in one LF.
func Normalize(block []byte) []byte {
	if cr := bytes.IndexByte(block, '\r'); cr >= 0 {
		kept, rest := block[:cr], block[cr:]
		for len(rest) > 0 {
			rest = rest[1:]
			if len(rest) == 0 || rest[0] != '\n' {
				kept = append(kept, '\n')
			}
			cr = bytes.IndexByte(rest, '\r')
			if cr < 0 {
				cr = len(rest)
			}
			kept, rest = append(kept, rest[:cr]...), rest[cr:]
		}
		block = kept
	}
	if n := len(block); n > 0 && block[n-1] != '\n' {
		block = append(block, '\n')
	}
	return block
}

// All yields the lines of a normalized block without their LF.
func All(block []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for len(block) > 0 {
			end := bytes.IndexByte(block, '\n')
			if !yield(block[:end]) {
				return
			}
			block = block[end+1:]
		}
	}
}

// CutRaw returns the first line of a raw block, and what follows its end.
func CutRaw(block []byte) (line, rest []byte) {
	for i, c := range block {
		if c == '\r' && i+1 < len(block) && block[i+1] == '\n' {
			return block[:i], block[i+2:]
		}
		if c == '\r' || c == '\n' {
			return block[:i], block[i+1:]
		}
	}
	return block, nil
}

// Count returns the number of lines in a normalized block.
func Count(block []byte) int64 {
	return int64(bytes.Count(block, []byte{'\n'}))
}
