//go:build bench

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func digestOf(t *testing.T, order keyOrder, parts []string) (digest, error) {
	t.Helper()
	dir := t.TempDir()
	for i, part := range parts {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("part-%05d", i)), []byte(part), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return digestOutput(dir, order)
}

func TestOnlyTheSameWorkAgrees(t *testing.T) {
	reference := []string{"a\t10\na\t9\n", "b\t1\n"}
	for _, test := range []struct {
		name   string
		order  keyOrder
		parts  []string
		agrees bool
	}{
		{"same files", nil, reference, true},
		{"changed byte", nil, []string{"a\t10\na\t9\n", "b\t2\n"}, false},
		{"line in another part", nil, []string{"a\t10\n", "a\t9\nb\t1\n"}, false},
		{"extra empty part", nil, []string{"a\t10\na\t9\n", "b\t1\n", ""}, false},
		{"one part, ties swapped", byKey, []string{"a\t9\na\t10\nb\t1\n"}, true},
		{"unsorted", byKey, []string{"b\t1\na\t10\na\t9\n"}, false},
		{"lost line", byKey, []string{"a\t10\nb\t1\n"}, false},
		{"one line in place of another", byKey, []string{"a\t10\na\t10\nb\t1\n"}, false},
		{"cut short", byKey, []string{"a\t10\na\t9\nb\t1"}, false},
		{"largest first", byKeyThenLargest, []string{"a\t10\na\t9\nb\t1\n"}, true},
		{"smallest first", byKeyThenLargest, []string{"a\t9\na\t10\nb\t1\n"}, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			want, err := digestOf(t, test.order, reference)
			if err != nil {
				t.Fatal(err)
			}
			got, err := digestOf(t, test.order, test.parts)
			if agrees := err == nil && got == want; agrees != test.agrees {
				t.Errorf("agrees = %v, want %v (error: %v)", agrees, test.agrees, err)
			}
		})
	}
}

func TestEmptyOutputIsRefused(t *testing.T) {
	if _, err := digestOf(t, nil, []string{"", ""}); err == nil {
		t.Error("contenders that wrote nothing would agree")
	}
}
