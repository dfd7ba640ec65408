package input

import "io"

// CountingReader counts the bytes that are read through it.
type CountingReader struct {
	io.Reader
	Bytes int64
}

func (r *CountingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.Bytes += int64(n)
	return n, err
}
