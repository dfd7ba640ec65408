// Package offheap takes large buffers straight from the kernel.
//
// On Go's heap they would count twice, since the collector lets the heap double,
// and would be faulted in 4 KiB at a time. Here untouched pages cost nothing,
// touched ones are huge, and Free returns them at once, so -memory means what it says.
package offheap

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Padding is how far past its last byte a buffer must extend. Parsers, sorts and
// prefetches read whole words or a whole cache line, wherever a key ends.
const Padding = 64

// Below this size the heap is quicker than a system call.
const mappedFrom = 256 << 10

const hugePage = 2 << 20

// wholePages rounds up to huge pages, which makes the kernel align the mapping to them.
func wholePages(size int) int { return (size + hugePage - 1) &^ (hugePage - 1) }

// Alloc returns n zeroed elements. T must hold no pointers.
func Alloc[T any](n int) ([]T, error) {
	var element T
	size := n * int(unsafe.Sizeof(element))
	if size < mappedFrom {
		return make([]T, n), nil
	}
	region, err := unix.Mmap(-1, 0, wholePages(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		return nil, fmt.Errorf("cannot get %d MiB of memory; set a lower limit with the memory flag: %w", size>>20, err)
	}
	preferHugePages(region[hugePage:]) // a small job should not pay for clearing one
	return unsafe.Slice((*T)(unsafe.Pointer(&region[0])), n), nil
}

// Free releases what Alloc returned. No slice of it may be used afterwards.
func Free[T any](buffer []T) {
	var element T
	if size := cap(buffer) * int(unsafe.Sizeof(element)); size >= mappedFrom {
		// Munmap fails only for memory that is not from Alloc, which it leaves alone.
		_ = unix.Munmap(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(buffer))), wholePages(size)))
	}
}
