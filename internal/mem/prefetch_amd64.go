//go:build !purego

package mem

import "unsafe"

//go:noescape
func prefetch(base unsafe.Pointer, offsets []uint32, size, last uintptr)
