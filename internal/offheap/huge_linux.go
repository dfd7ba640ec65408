package offheap

import "golang.org/x/sys/unix"

func preferHugePages(region []byte) {
	_ = unix.Madvise(region, unix.MADV_HUGEPAGE) // only advice
}
