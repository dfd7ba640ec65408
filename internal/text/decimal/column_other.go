//go:build !amd64 || purego

package decimal

func vectorValues([]byte, []Span, []uint64) (done int, ok bool) { return 0, true }

func vectorKeys([]byte, []Span, []Key) (done int) { return 0 }
