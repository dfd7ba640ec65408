package output

import (
	"os"

	"golang.org/x/sys/unix"
)

// A large part keeps only this much of its end in the page cache, so that it
// reuses a few pages rather than push everything else out.
const cachedTail = 32 << 20

// startWriteback is only advice: the final sync reports any error.
func startWriteback(file *os.File, offset, length int64) {
	_ = unix.SyncFileRange(int(file.Fd()), offset, length, unix.SYNC_FILE_RANGE_WRITE)
	if offset >= cachedTail {
		_ = unix.Fadvise(int(file.Fd()), offset-cachedTail, length, unix.FADV_DONTNEED)
	}
}
