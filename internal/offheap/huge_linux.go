package offheap

import "golang.org/x/sys/unix"

// useHugePages advises huge pages for region[start:end], and small ones elsewhere.
func useHugePages(region []byte, start, end int) {
	_ = unix.Madvise(region, unix.MADV_NOHUGEPAGE)
	if start < end {
		_ = unix.Madvise(region[start:end], unix.MADV_HUGEPAGE)
	}
}
