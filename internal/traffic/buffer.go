package traffic

import "io"

const flushBytes = 128 << 10

// lineBuffer buffers lines that are built in place, by appending to pending.
type lineBuffer struct {
	out     io.Writer
	pending []byte
	// holdBytes is how much more than usual is kept back, while the lines may yet prove wrong.
	holdBytes int
}

// update takes pending with more lines appended to it, and flushes if there are enough.
func (b *lineBuffer) update(pending []byte) error {
	b.pending = pending
	if len(pending) < flushBytes+b.holdBytes {
		return nil
	}
	return b.Flush()
}

// Flush writes the pending lines.
func (b *lineBuffer) Flush() (err error) {
	if len(b.pending) > 0 {
		_, err = b.out.Write(b.pending)
	}
	b.pending = b.pending[:0]
	return err
}
