// Package codec reads and writes compressed files by their suffix, as Hadoop does.
package codec

import (
	"bufio"
	"compress/bzip2"
	"io"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

var decoders = map[string]func(*bufio.Reader) (io.Reader, error){
	".gz":      func(r *bufio.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	".bz2":     func(r *bufio.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil },
	".zst":     func(r *bufio.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) },
	".deflate": newZlibMembers,
}

// Compressed reports whether a file of this name is compressed.
func Compressed(name string) bool {
	return decoders[filepath.Ext(name)] != nil
}

// Decode returns the contents of the file called name, given its stored bytes.
func Decode(name string, stored io.Reader) (io.Reader, error) {
	decode := decoders[filepath.Ext(name)]
	if decode == nil {
		return stored, nil
	}
	buffered := bufio.NewReaderSize(stored, 64<<10)
	if _, err := buffered.Peek(1); err == io.EOF {
		return nil, io.ErrUnexpectedEOF // even empty contents have a header
	}
	return decode(buffered)
}

// zlibMembers reads zlib streams that were joined end to end, as gzip's reader does by itself.
type zlibMembers struct {
	stored *bufio.Reader
	member io.Reader
}

func newZlibMembers(stored *bufio.Reader) (io.Reader, error) {
	member, err := zlib.NewReader(stored)
	return &zlibMembers{stored, member}, err
}

func (z *zlibMembers) Read(p []byte) (int, error) {
	n, err := z.member.Read(p)
	if err == io.EOF {
		if _, err = z.stored.Peek(1); err == nil {
			err = z.member.(zlib.Resetter).Reset(z.stored, nil)
		}
	}
	return n, err
}
