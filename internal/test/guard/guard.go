// Package guard gives tests buffers that end at a protected page, so that
// assembly which reads or writes too far crashes instead of passing.
package guard

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Slice returns n zeroed elements that end where a protected page starts.
// If they fill whole pages, another protected page precedes them.
func Slice[T any](t testing.TB, n int) []T {
	t.Helper()
	var element T
	size, page := n*int(unsafe.Sizeof(element)), os.Getpagesize()
	end := page + (size+page-1)/page*page
	region, err := unix.Mmap(-1, 0, end+page, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(region) })
	if size > 0 {
		if err := unix.Mprotect(region[page:end], unix.PROT_READ|unix.PROT_WRITE); err != nil {
			t.Fatal(err)
		}
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&region[end-size])), n)
}
