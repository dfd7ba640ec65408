package codec

import (
	"bufio"
	"io"

	"github.com/klauspost/compress/zlib"
)

// zlibReader reads zlib streams that were joined end to end, as gzip's reader does by itself.
type zlibReader struct {
	stored *bufio.Reader
	member io.Reader
}

func newZlibReader(stored *bufio.Reader) (io.Reader, error) {
	member, err := zlib.NewReader(stored)
	return &zlibReader{stored, member}, err
}

func (z *zlibReader) Read(p []byte) (int, error) {
	n, err := z.member.Read(p)
	if err != io.EOF {
		return n, err
	}
	if _, err := z.stored.Peek(1); err != nil {
		return n, err
	}
	return n, z.member.(zlib.Resetter).Reset(z.stored, nil)
}
