package scratch

import "os"

// heldBytes is how much of a Log waits in memory. The log of a small job never needs a file.
const heldBytes = 256 << 10

// Log keeps pieces of data to be read back in any order. Its zero value is empty.
// Its file is closed by the garbage collector.
type Log struct {
	file    *os.File
	written int64
	held    []byte // follows what is written
}

// Span is where a piece lies in a Log.
type Span struct{ start, length int64 }

// Add keeps a copy of a piece.
func (l *Log) Add(piece []byte) (Span, error) {
	if len(l.held) > 0 && len(l.held)+len(piece) > heldBytes {
		if err := l.flush(); err != nil {
			return Span{}, err
		}
	}
	span := Span{l.written + int64(len(l.held)), int64(len(piece))}
	l.held = append(l.held, piece...)
	return span, nil
}

func (l *Log) flush() (err error) {
	if l.file == nil {
		if l.file, err = File(); err != nil {
			return err
		}
	}
	if _, err := l.file.WriteAt(l.held, l.written); err != nil {
		return Explain(err)
	}
	l.written += int64(len(l.held))
	l.held = l.held[:0]
	return nil
}

// Read returns a piece, which lasts until the next Add.
func (l *Log) Read(span Span) ([]byte, error) {
	if span.start >= l.written {
		return l.held[span.start-l.written:][:span.length], nil
	}
	piece := make([]byte, span.length)
	_, err := l.file.ReadAt(piece, span.start)
	return piece, err
}
