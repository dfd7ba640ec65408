package codec

import (
	"io"
	"path/filepath"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// Encode returns a writer of the stored bytes of the file called name.
// Closing it ends the stream and leaves stored open.
func Encode(name string, stored io.Writer) (io.WriteCloser, error) {
	switch filepath.Ext(name) {
	case ".gz":
		return gzip.NewWriter(stored), nil
	case ".bz2":
		return bzip2.NewWriter(stored, nil)
	case ".zst":
		return zstd.NewWriter(stored, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
	case ".deflate":
		return zlib.NewWriter(stored), nil
	}
	return plain{stored}, nil
}

type plain struct{ io.Writer }

func (plain) Close() error { return nil }
