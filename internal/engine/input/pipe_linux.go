package input

import (
	"os"

	"golang.org/x/sys/unix"
)

// widen lets a pipe's writer get further ahead. It does nothing to any other file.
func widen(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) }) // a narrow pipe is only slower
	}
}
