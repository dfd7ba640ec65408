package input

import (
	"context"
	"io"
	"sync"
)

// Several buffers smooth out the two sides' pauses. They are large because waking
// the other side is slow: with 128 KiB, a job on a pipe took a third longer.
const (
	aheadBuffers    = 8
	aheadBufferSize = 512 << 10
)

var aheadPool = sync.Pool{New: func() any { return new([aheadBufferSize]byte) }}

// readAhead reads a source on a goroutine of its own. So one core decodes, or waits
// for a pipe, while another parses, and a read that blocks cannot hold up a stopped job.
type readAhead struct {
	ctx     context.Context
	filled  chan chunk
	current chunk
}

type chunk struct {
	buffer *[aheadBufferSize]byte
	unread []byte
	err    error // follows unread
}

// startReadAhead reads until the source or ctx ends. If mayBlock is set, text is passed on as it arrives.
func startReadAhead(ctx context.Context, source io.Reader, mayBlock bool) *readAhead {
	r := &readAhead{ctx: ctx, filled: make(chan chunk, aheadBuffers-2)} // each side holds one more
	go func() {
		for {
			c := readChunk(source, mayBlock)
			select {
			case r.filled <- c:
			case <-r.ctx.Done():
				return
			}
			if c.err != nil {
				return
			}
		}
	}()
	return r
}

func readChunk(source io.Reader, mayBlock bool) chunk {
	c := chunk{buffer: aheadPool.Get().(*[aheadBufferSize]byte)}
	size := 0
	for c.err == nil && size < len(c.buffer) && (size == 0 || !mayBlock) {
		var n int
		n, c.err = source.Read(c.buffer[size:])
		size += n
	}
	c.unread = c.buffer[:size]
	return c
}

func (r *readAhead) Read(p []byte) (int, error) {
	for len(r.current.unread) == 0 {
		if r.current.buffer != nil {
			aheadPool.Put(r.current.buffer)
			r.current.buffer = nil
		}
		if r.current.err != nil {
			return 0, r.current.err
		}
		select {
		case r.current = <-r.filled:
		case <-r.ctx.Done():
			return 0, context.Cause(r.ctx)
		}
	}
	n := copy(p, r.current.unread)
	r.current.unread = r.current.unread[n:]
	return n, nil
}
