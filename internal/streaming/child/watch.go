package child

import (
	"bufio"
	"bytes"
	"os"
	"time"
)

var epoch = time.Now()

func (p *process) touch() { p.lastActive.Store(int64(time.Since(epoch))) }

// await waits for done, and gives up after the command has been idle for patience. 0 waits for ever.
func (p *process) await(done <-chan struct{}, patience time.Duration) bool {
	if patience <= 0 {
		<-done
		return true
	}
	for {
		if p.draining.Load() {
			p.touch()
		}
		left := patience - (time.Since(epoch) - time.Duration(p.lastActive.Load()))
		if left <= 0 {
			return false
		}
		select {
		case <-done:
			return true
		case <-time.After(left):
		}
	}
}

// Stdin is a command's standard input.
type Stdin struct{ p *process }

func (s Stdin) Write(data []byte) (int, error) {
	defer s.p.touch()
	return s.p.stdin.Write(data)
}

// SendStored is Write for data that file holds at offset. Where it can, it hands the
// pipe the file's own pages: filling new ones would be half of a quick mapper's cost.
func (s Stdin) SendStored(data []byte, file *os.File, offset int64) error {
	if data = data[splice(s.p.stdin, file, offset, len(data)):]; len(data) > 0 {
		_, err := s.Write(data)
		return err
	}
	s.p.touch()
	return nil
}

type activeReader struct{ *process }

func (r activeReader) Read(data []byte) (int, error) {
	r.touch()
	r.draining.Store(false)
	n, err := r.stdout.Read(data)
	r.draining.Store(err == nil)
	return n, err
}

const (
	tailLines     = 20
	maxStderrLine = 4 << 10 // a longer line is passed on in pieces
)

func (p *process) readStderr() error {
	reader := bufio.NewReaderSize(p.stderr, maxStderrLine)
	for {
		line, err := reader.ReadSlice('\n')
		if len(line) > 0 {
			if !p.exited.Load() { // a heartbeat left running must not keep its task waiting
				p.touch()
			}
			if line = bytes.TrimRight(line, "\r\n"); p.Stderr(line) {
				p.tail = append(p.tail[max(len(p.tail)+1-tailLines, 0):], string(line))
			}
		}
		if err != nil && err != bufio.ErrBufferFull {
			return nil
		}
	}
}
