package child

import (
	"os"

	"golang.org/x/sys/unix"
)

const (
	defaultPipeSize = 64 << 10
	maxPipeSize     = 1 << 20

	// pipeBudget is a quarter of Linux's default quota for all of a user's pipes.
	// Past that quota every new pipe, in any of the user's programs, gets only 8 KiB.
	pipeBudget = 16 << 20
)

// widen lets a pipe hold several blocks, so that its two ends seldom wait for each other.
func widen(pipe *os.File, commands int) {
	_, _ = unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, pipeSize(commands)) // a narrow pipe is only slower
}

// pipeSize shares the budget among the commands that run at once, each of which has two wide pipes.
func pipeSize(commands int) int {
	size := maxPipeSize
	for size > defaultPipeSize && size*2*commands > pipeBudget {
		size /= 2 // the kernel would round any other size up
	}
	return size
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
