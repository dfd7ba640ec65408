package engine

import (
	"context"
	"io"
)

// maxTurnBuffer holds the output of the largest pieces.
const maxTurnBuffer = 32 << 20

// turnWriter buffers a piece's output until the piece before is written, and blocks when the buffer is full.
type turnWriter struct {
	ctx    context.Context
	turn   <-chan struct{}
	to     io.Writer
	buffer []byte
}

func (w *turnWriter) hasTurn() bool {
	select {
	case <-w.turn:
		return true
	default:
		return false
	}
}

func (w *turnWriter) Write(data []byte) (int, error) {
	if !w.hasTurn() && len(w.buffer)+len(data) <= cap(w.buffer) {
		w.buffer = append(w.buffer, data...)
		return len(data), nil
	}
	if err := w.flush(); err != nil {
		return 0, err
	}
	return w.to.Write(data)
}

// flush waits for the turn, and writes the buffer.
func (w *turnWriter) flush() error {
	select {
	case <-w.turn:
	case <-w.ctx.Done():
		return context.Cause(w.ctx)
	}
	_, err := w.to.Write(w.buffer)
	w.buffer = w.buffer[:0]
	return err
}
