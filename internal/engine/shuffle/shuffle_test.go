package shuffle

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func readAll(into *[]string) func(*Merge) error {
	return func(in *Merge) error {
		for in.Next() {
			record, _ := in.Record()
			*into = append(*into, string(record))
		}
		return nil
	}
}

func TestSlicesJoinToTheWholePartition(t *testing.T) {
	for _, prefix := range []string{"", strings.Repeat("long", firstKeyLimit/4-1)} {
		runs := New(Config{Partitions: 1, Resident: 1 << 20, MergeMemory: blockSize})
		sorter, random := NewSorter(1<<20), rand.New(rand.NewPCG(1, 0))
		sorter.Run = runs.NewRun(0)
		var want, got []string
		for i := range 80_000 {
			key := fmt.Sprintf("%s%05d", prefix, random.IntN(20_000))
			want = append(want, fmt.Sprintf("%s %0100d", key, i))
			if err := sorter.Add(0, []byte(want[i]), len(key)); err != nil {
				t.Fatal(err)
			}
		}
		slices.Sort(want)
		err := sorter.Flush()
		parts, partitionErr := runs.Divide(t.Context(), 0)
		for _, slice := range parts {
			start := len(got)
			err = errors.Join(err, partitionErr, slice.Read(t.Context(), nil, readAll(&got)))
			if start > 0 && got[start-1][:len(prefix)+5] == got[start][:len(prefix)+5] {
				t.Errorf("the key of %q is in two slices", got[start])
			}
		}
		if err != nil || len(parts) < 3 || !slices.Equal(got, want) {
			t.Errorf("%d slices gave %d records of %d, or another order: %v", len(parts), len(got), len(want), err)
		}
		sorter.Close()
		runs.Close()
	}
}

func TestDamagedSpillIsDetected(t *testing.T) {
	for name, damage := range map[string]func(*store) error{
		"changed":   func(s *store) error { _, err := s.file.WriteAt([]byte("X"), 4); return err },
		"cut short": func(s *store) error { return s.file.Truncate(4) },
	} {
		runs := New(Config{Partitions: 1})
		run := runs.NewRun(0)
		if err := errors.Join(run.Add(0, []byte("a record"), 1), run.Flush(), damage(runs.store)); err != nil {
			t.Fatal(err)
		}
		var got []string
		if err := runs.Read(t.Context(), 0, nil, readAll(&got)); !errors.Is(err, ErrDamaged) || got != nil {
			t.Errorf("%s: read %q, error %v", name, got, err)
		}
		runs.Close()
	}
}
