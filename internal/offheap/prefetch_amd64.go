//go:build !purego

package offheap

import "unsafe"

//go:noescape
func prefetch(base unsafe.Pointer, offsets []uint32, size, last uintptr)
