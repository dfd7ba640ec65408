package child

import (
	"os"

	"golang.org/x/sys/unix"
)

// widen lets a pipe hold several blocks, so that its two ends seldom wait for each other.
func widen(pipe *os.File) {
	_, _ = unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, 1<<20) // a narrow pipe is only slower
}

// splice moves up to size bytes of file to pipe, and returns how many. It stops
// at any trouble, which a plain write of the rest will then meet and report.
func splice(pipe, file *os.File, offset int64, size int) (sent int) {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return 0
	}
	_ = raw.Write(func(fd uintptr) (done bool) {
		for sent < size {
			n, err := unix.Splice(int(file.Fd()), &offset, int(fd), nil, size-sent, unix.SPLICE_F_NONBLOCK)
			if n <= 0 {
				return err != unix.EAGAIN
			}
			sent += int(n)
		}
		return true
	})
	return sent
}
