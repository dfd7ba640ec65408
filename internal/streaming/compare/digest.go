package compare

import (
	"bytes"
	"context"
	"hash/maphash"
	"io"
	"sync/atomic"

	"keyroute/internal/engine"
)

// seed is the same for all digests of this process, so that they can be compared.
var seed = maphash.MakeSeed()

// Digest stands for some lines, in any order. It is the sum of their 64-bit hashes,
// so a repeated line counts each time. Its zero value stands for no lines.
type Digest struct{ sum atomic.Uint64 }

// Equal reports whether both were given the same lines.
func (d *Digest) Equal(other *Digest) bool { return d.sum.Load() == other.sum.Load() }

// NewPart returns a writer that adds one part file's lines to the digest. Several may be in use at once.
func (d *Digest) NewPart() io.Writer { return d.newWriter("") }

// AddFiles adds the lines of each file in an output folder, placed ByFolder.
func (d *Digest) AddFiles(ctx context.Context, dir string, workers engine.Resources) error {
	files, err := Files(ctx, dir)
	if err != nil {
		return err
	}
	return workers.Each(ctx, len(files), func(ctx context.Context, i int) error {
		place, _ := ByFolder(files[i].Name)
		w := d.newWriter(place)
		return readFile(ctx, dir, files[i].Name, func(text io.Reader) error {
			_, err := io.Copy(w, text)
			if w.insideLine {
				_, _ = w.Write([]byte{'\n'})
			}
			return err
		})
	})
}

func (d *Digest) newWriter(place string) *digestWriter {
	w := &digestWriter{digest: d, factor: hashOf(place, "") | 1}
	w.partial.SetSeed(seed)
	return w
}

// digestWriter adds each line to its Digest when the line's LF comes. Writes may end anywhere.
type digestWriter struct {
	digest     *Digest
	factor     uint64       // makes a line count differently in another place
	partial    maphash.Hash // of the line that the last write left open
	insideLine bool
}

func (w *digestWriter) Write(data []byte) (int, error) {
	var sum uint64
	end := bytes.IndexByte(data, '\n')
	rest := data
	if end >= 0 {
		_, _ = w.partial.Write(data[:end]) // a hash takes all that it is given
		sum = w.partial.Sum64()
		w.partial.Reset()
		rest = data[end+1:]
	}
	for {
		if end = bytes.IndexByte(rest, '\n'); end < 0 {
			break
		}
		sum += maphash.Bytes(seed, rest[:end])
		rest = rest[end+1:]
	}
	_, _ = w.partial.Write(rest)
	w.insideLine = len(rest) > 0
	w.digest.sum.Add(sum * w.factor)
	return len(data), nil
}
