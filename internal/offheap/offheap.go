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

// Smaller buffers come from the heap, which is quicker than a system call.
const mappedFrom = 16 << 10

const hugePage = 2 << 20

// Alloc returns n zeroed elements, of which the caller may touch only a few, at either end. T must hold no pointers.
func Alloc[T any](n int) ([]T, error) {
	return alloc[T](n, hugePage) // a small job should not pay for clearing a huge page
}

// AllocDense is Alloc for a buffer that will be touched all over.
func AllocDense[T any](n int) ([]T, error) { return alloc[T](n, 0) }

// alloc asks for huge pages, except within margin bytes of the ends.
func alloc[T any](n, margin int) ([]T, error) {
	size := sizeOf[T](n)
	if !isMapped(size) {
		return make([]T, n), nil
	}
	region, err := unix.Mmap(-1, 0, mappedSize(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		return nil, fmt.Errorf("cannot get %d KiB of memory; set a lower limit with the memory flag: %w", size>>10, err)
	}
	// A huge page that the buffer only partly covers would count in full.
	useHugePages(region, margin, (size-margin)&^(hugePage-1))
	return unsafe.Slice((*T)(unsafe.Pointer(&region[0])), n), nil
}

// Free releases what Alloc returned. No slice of it may be used afterwards.
func Free[T any](buffer []T) {
	if size := sizeOf[T](cap(buffer)); isMapped(size) {
		start := (*byte)(unsafe.Pointer(unsafe.SliceData(buffer)))
		// Munmap fails only for memory that is not from Alloc, which it leaves alone.
		_ = unix.Munmap(unsafe.Slice(start, mappedSize(size)))
	}
}

// Touched returns the memory that a buffer from Alloc takes once its first size bytes are written.
func Touched(size int) int { return mappedSize(size) }

func sizeOf[T any](n int) int {
	var element T
	return n * int(unsafe.Sizeof(element))
}

// The race detector watches only Go's heap.
func isMapped(size int) bool { return size >= mappedFrom && !raceDetector }

// mappedSize rounds a large size up to huge pages, which makes the kernel align the mapping to them.
func mappedSize(size int) int {
	if size < hugePage {
		return size
	}
	return (size + hugePage - 1) &^ (hugePage - 1)
}
