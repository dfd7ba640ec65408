package decimal

import (
	"cmp"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"keyroute/internal/test/guard"
)

func TestValuesPrintAndReadAsStrconvDoes(t *testing.T) {
	values := []uint64{math.MaxInt64}
	for n := range uint64(10_000) {
		values = append(values, n, n*10_001, n*9_999, n*99_999_999_977)
	}
	for _, value := range values {
		want := strconv.FormatUint(value, 10)
		back, ok := Parse([]byte(want+"99999999"), len(want))
		if got := string(AppendCells([]byte("k"), []uint64{value, 7})); got != "k\t"+want+"\t7" || ok != (len(want) <= 16) || ok && back != value {
			t.Fatalf("%d prints as %q and reads as %d, %v", value, got, back, ok)
		}
	}
}

// Five equal spans: the vector kernels read four, and their portable twins the last.
func TestColumnsTakeDigitsAndNothingElse(t *testing.T) {
	for _, n := range []int{0, 1, 2, 7, 8, 9, 11, 15, 16, 17, 24, 8192 + 3} {
		for at := range 17 {
			for c := range 256 {
				text := []byte(strings.Repeat("9876543210", 4+n/10))
				text[at] = byte(c)
				wantValue, err := strconv.ParseUint(string(text[:n]), 10, 64)
				wantKey := string(text[:n])
				if err != nil || n > 16 {
					wantValue = NoValue
				}
				if err != nil || n > MaxKeyDigits {
					wantKey = ""
				}
				spans, values, keys := slices.Repeat([]Span{{0, int32(n)}}, 5), make([]uint64, 5), make([]Key, 5)
				ok := ParseValues(text, spans, values)
				ParseKeys(text, spans, keys)
				for i := range spans {
					if values[i] != wantValue || ok != (wantValue != NoValue) || keys[i] != keys[4] || string(keys[i].Text(new([16]byte))) != wantKey {
						t.Fatalf("%.30q, span %d: value %d, %v, key %x", text[:n], i, values[i], ok, keys[i])
					}
				}
			}
		}
	}
}

func TestColumnsMayMixShortAndLongValues(t *testing.T) {
	short := rapid.StringMatching("[0-9]{1,8}")
	cell := rapid.OneOf(short, short, short, rapid.StringMatching("[0-9]{0,18}x?"))
	rapid.Check(t, func(t *rapid.T) {
		var (
			text  []byte
			spans []Span
			want  []uint64
		)
		for _, digits := range rapid.SliceOfN(cell, 1, 40).Draw(t, "cells") {
			value, err := strconv.ParseUint(digits, 10, 64)
			if err != nil || len(digits) > 16 {
				value = NoValue
			}
			want = append(want, value)
			spans = append(spans, Span{int32(len(text)), int32(len(digits))})
			text = append(text, digits...)
		}
		got := make([]uint64, len(spans))
		ok := ParseValues(append(text, strings.Repeat("7", 32)...), spans, got)
		if !slices.Equal(got, want) || ok == slices.Contains(want, NoValue) {
			t.Fatalf("got %d, %v, want %d", got, ok, want)
		}
	})
}

func TestKeysOrderAndPrintAsTheirText(t *testing.T) {
	digits := rapid.StringMatching("[019]{1,15}")
	rapid.Check(t, func(t *rapid.T) {
		var keys [2]Key
		texts := [2]string{digits.Draw(t, "a"), digits.Draw(t, "b")}
		for i, text := range texts {
			var buffer [16]byte
			if keys[i] = ParseKey([]byte(text)); string(keys[i].Text(&buffer)) != text {
				t.Fatalf("%s prints as %s", text, keys[i].Text(&buffer))
			}
		}
		if cmp.Compare(keys[0], keys[1]) != strings.Compare(texts[0], texts[1]) {
			t.Fatal("the order differs")
		}
	})
}

func TestKernelsStayInsideTheirBuffers(t *testing.T) {
	const overRead = 16
	for count := 1; count <= 9; count++ {
		for _, digits := range []int{1, 8, 11, MaxKeyDigits} {
			// The number starts the text, and only the promised padding follows it.
			text := guard.Slice[byte](t, os.Getpagesize())
			number := strings.Repeat("7", digits)
			last := len(text) - overRead - digits
			copy(text, number)
			copy(text[last:], number)
			spans, values, keys := guard.Slice[Span](t, count), guard.Slice[uint64](t, count), guard.Slice[Key](t, count)
			for i := range spans {
				spans[i] = Span{int32(i % 2 * last), int32(digits)}
			}
			ParseValues(text, spans, values)
			ParseKeys(text, spans, keys)
			for i := range spans {
				if strconv.FormatUint(values[i], 10) != number || keys[i] != ParseKey([]byte(number)) {
					t.Fatalf("span %d of %d: %s reads as %d and %x", i, count, number, values[i], keys[i])
				}
			}
		}
	}
}
