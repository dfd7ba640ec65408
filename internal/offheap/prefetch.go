package offheap

import "unsafe"

// Prefetch starts to load buffer[at:at+span] into the cache for each offset, so
// that the misses overlap. span is at most a cache line, and each stretch must lie in buffer.
func Prefetch[T any](buffer []T, offsets []uint32, span int) {
	size := unsafe.Sizeof(buffer[0])
	prefetch(unsafe.Pointer(unsafe.SliceData(buffer)), offsets, size, uintptr(span)*size-1)
}
