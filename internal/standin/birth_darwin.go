package standin

import "golang.org/x/sys/unix"

// birthOf returns when a file was created, in nanoseconds, or 0 if its disk does not know.
func birthOf(path string) int64 {
	var file unix.Stat_t
	_ = unix.Stat(path, &file)
	return file.Btim.Nano()
}
