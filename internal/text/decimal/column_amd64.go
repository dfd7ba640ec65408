//go:build !purego

package decimal

import "golang.org/x/sys/cpu"

// vectorValues reads as many spans as come in fours, if they have up to eight digits, and returns how many.
func vectorValues(text []byte, spans []Span, values []uint64) (done int, ok bool) {
	if done = len(spans) &^ 3; done == 0 || !cpu.X86.HasAVX2 {
		return 0, true
	}
	return done, valuesAVX2(&text[0], &spans[0], done, &values[:done][0])
}

// vectorKeys reads as many spans as come in fours, and returns how many.
func vectorKeys(text []byte, spans []Span, keys []Key) (done int) {
	if done = len(spans) &^ 3; done == 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	keysAVX2(&text[0], &spans[0], done, &keys[:done][0])
	return done
}

//go:noescape
func valuesAVX2(text *byte, spans *Span, count int, values *uint64) (ok bool)

//go:noescape
func keysAVX2(text *byte, spans *Span, count int, keys *Key)
