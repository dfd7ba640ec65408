package child

import (
	"bufio"
	"bytes"
	"context"
	"os"
	"time"
)

// This file moves a command's three streams, and notes each sign of life for its timeout.

func (p *process) feedStdin(ctx context.Context, feed Feed) error {
	p.starved.Store(true)
	// A failure must stop the command before it can take a closed stdin for the end of its input.
	p.stopOn(feed(ctx, Stdin{p}))
	p.starved.Store(false)
	_ = p.stdin.Close() // stopping the command may have closed it
	return nil
}

// Stdin is a command's standard input.
type Stdin struct{ p *process }

func (s Stdin) Write(data []byte) (int, error) { return len(data), s.SendStored(data, nil, 0) }

// SendStored is Write for data that file holds at offset. Where it can, it hands the
// pipe the file's own pages: filling new ones would be half of a quick mapper's cost.
func (s Stdin) SendStored(data []byte, file *os.File, offset int64) (err error) {
	p := s.p
	if p.StdinCopy != nil {
		if _, err := p.StdinCopy.Write(data); err != nil {
			return err
		}
	}
	p.starved.Store(false)
	err = p.stdinPacer.send(p.stdin, data, file, offset)
	p.active.Store(true)
	p.starved.Store(true)
	return err
}

// stdout is a command's standard output.
type stdout struct{ p *process }

func (s stdout) Read(data []byte) (int, error) {
	s.p.active.Store(true)
	s.p.stdoutStall.Store(false)
	n, err := s.p.stdout.Read(data)
	s.p.stdoutStall.Store(err == nil)
	if n > 0 {
		time.Sleep(s.p.stdoutPacer.moved(n, len(data)))
	}
	return n, err
}

const (
	// maxStderrLine is the size of the pieces in which a longer line is passed on.
	maxStderrLine = 4 << 10
	// stderrPipeSize is the most that a command can have left in its stderr when it exits.
	stderrPipeSize = 64 << 10
)

func (p *process) readStderr() error {
	reader := bufio.NewReaderSize(p.stderr, maxStderrLine)
	sinceExit := 0
	var carried []byte // the end of the last piece, which goes with the next
	for {
		line, err := reader.ReadSlice('\n')
		// What comes after the exit is no sign of life, or a heartbeat left running would keep its task waiting.
		if p.exited.Load() {
			sinceExit += len(line)
		} else if !p.active.Load() {
			p.active.Store(true)
		}
		if len(carried) > 0 {
			line, carried = append(carried, line...), nil
		}
		if err == bufio.ErrBufferFull && p.CutStderr != nil {
			cut := p.CutStderr(line)
			line, carried = line[:cut], bytes.Clone(line[cut:])
		}
		if len(line) > 0 {
			p.stderrStall.Store(sinceExit <= stderrPipeSize+maxStderrLine)
			p.stopOn(p.Stderr(bytes.TrimRight(line, "\r\n")))
			p.stderrStall.Store(false)
		}
		if err != nil && err != bufio.ErrBufferFull {
			return nil
		}
	}
}
