package standin

import "golang.org/x/sys/unix"

// birthOf returns when a file was created, in nanoseconds, or 0 if its disk does not know.
func birthOf(path string) int64 {
	var file unix.Statx_t
	_ = unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_BTIME, &file)
	return file.Btime.Sec*1e9 + int64(file.Btime.Nsec)
}
