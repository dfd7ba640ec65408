//go:build !amd64 || purego

package offheap

import "unsafe"

// prefetch overlaps the misses with plain loads. Its result only keeps them from being optimized away.
//
//go:noinline
func prefetch(base unsafe.Pointer, offsets []uint32, size, last uintptr) (sum byte) {
	for _, at := range offsets {
		first := unsafe.Add(base, uintptr(at)*size)
		sum += *(*byte)(first) + *(*byte)(unsafe.Add(first, last))
	}
	return sum
}
