package child

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const defaultPipeSize = 64 << 10

// pacer keeps us from waking for each small read or write of a command.
//
// A script moves 4 or 8 KiB at a time, and waking for each piece cost more than all else that we
// did with it. So once the pieces are seen to be small we pause, and then move many at once.
type pacer struct {
	pause time.Duration
	// shortfall is how many bytes the recent pieces lack, in all, to be large.
	shortfall int
}

const (
	largePiece = 48 << 10
	// A short task does not wait at all.
	shortfallBeforePause = 8 * largePiece
	// No command that moves small pieces is this quick, so its pipe neither fills nor runs dry in a pause.
	bytesPerMicrosecond = 512
)

func newPacer(pipeSize int) pacer {
	return pacer{pause: time.Duration(pipeSize/bytesPerMicrosecond) * time.Microsecond}
}

// moved notes that the pipe gave or took size of the wanted bytes, and returns how long to pause.
// A piece ends where the pipe is empty or full, so it can span several calls.
func (p *pacer) moved(size, wanted int) time.Duration {
	p.shortfall = max(p.shortfall-size, 0)
	if size == wanted {
		return 0
	}
	p.shortfall = min(p.shortfall+largePiece, 2*shortfallBeforePause)
	if size >= largePiece || p.shortfall <= shortfallBeforePause {
		return 0
	}
	return p.pause
}

// send writes data to a pipe. If file is not nil, it holds the same bytes at offset, and the pipe is given its pages where it can be.
func (p *pacer) send(pipe *os.File, data []byte, file *os.File, offset int64) error {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return err
	}
	var writeErr error
	err = raw.Write(func(fd uintptr) (isDone bool) {
		for len(data) > 0 {
			var n int
			if file != nil {
				n, writeErr = splice(fd, file, offset, len(data))
			} else {
				n, writeErr = unix.Write(int(fd), data)
			}
			switch {
			case writeErr == unix.EAGAIN:
				return false
			case n > 0:
				time.Sleep(p.moved(n, len(data)))
				data, offset = data[n:], offset+int64(n)
			case file != nil:
				file = nil // a plain write meets and reports any real trouble
			case writeErr != unix.EINTR:
				return true
			}
		}
		return true
	})
	if err != nil {
		return err
	}
	return os.NewSyscallError("write", writeErr)
}
