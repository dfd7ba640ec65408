// Package compare tells how two folders of part files differ, in bounded memory.
package compare

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keyroute/internal/engine/input"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
	"keyroute/internal/text/short"
)

const shownLines = 10

// parts returns the names of the part files in dir.
func parts(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "part-") {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

func read(ctx context.Context, dir, name string, use func(io.Reader) error) error {
	file, _, err := input.Stat(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	return file.Whole().Read(ctx, nil, func(text *input.Text) error { return use(text) })
}

// Lines compares the lines of two folders, whatever their files and order.
// It returns the first that only old has (-) or only changed has (+), or "".
func Lines(ctx context.Context, old, changed string, memory int) (string, error) {
	sorted := shuffle.NewSort(memory)
	defer sorted.Close()
	var record []byte
	for side, dir := range []string{old, changed} {
		names, err := parts(dir)
		add := func(block []byte) (err error) {
			for line := range lines.All(block) {
				if record = append(append(record[:0], line...), byte(side)); err == nil {
					err = sorted.Add(record, len(line))
				}
			}
			return err
		}
		for _, name := range names {
			if err == nil {
				err = read(ctx, dir, name, func(text io.Reader) error { return lines.Each(text, add) })
			}
		}
		if err != nil {
			return "", err
		}
	}
	var shown []string
	var line []byte
	differing, gained := 0, 0
	settle := func() {
		if gained != 0 {
			if differing++; len(shown) < shownLines {
				shown = append(shown, map[bool]string{false: "- ", true: "+ "}[gained > 0]+quote.Excerpt(line))
			}
		}
	}
	err := sorted.Read(ctx, func(in *shuffle.Merge) error {
		for in.Next() {
			record, length := in.Record()
			if !bytes.Equal(record[:length], line) {
				settle()
				line, gained = append(line[:0], record[:length]...), 0
			}
			gained += 2*int(record[length]) - 1
		}
		settle()
		return nil
	})
	if differing > len(shown) {
		shown = append(shown, fmt.Sprintf("and %d more", differing-len(shown)))
	}
	return strings.Join(shown, "\n"), err
}

// Expect fails unless the part files in dir hold exactly what those in golden do.
func Expect(ctx context.Context, golden, dir string, memory int) error {
	want, err := parts(golden)
	if err != nil {
		return fmt.Errorf("-expect: %w", err)
	}
	got, err := parts(dir)
	if err != nil {
		return err
	}
	var report []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(want, got)))) {
		var difference string
		if _, ok := slices.BinarySearch(got, name); !ok {
			difference = name + " is expected but was not written"
		} else if _, ok := slices.BinarySearch(want, name); !ok {
			difference = name + " was written but is not expected"
		} else if difference, err = compareFile(ctx, golden, dir, name); err != nil {
			return err
		}
		if difference != "" {
			report = append(report, difference)
		}
	}
	if len(report) == 0 {
		return nil
	}
	const shownFiles = 3
	if len(report) > shownFiles {
		report = append(report[:shownFiles], fmt.Sprintf("and %d more files", len(report)-shownFiles))
	}
	if difference, err := Lines(ctx, golden, dir, memory); err == nil && difference == "" {
		report = append(report, "the lines are the same; only their order, their ends or their files differ")
	}
	return fmt.Errorf("the output differs from %s: expected (-), written (+)\n%s", golden, strings.Join(report, "\n"))
}

// compareFile shows where two files first part, or returns "".
func compareFile(ctx context.Context, golden, dir, name string) (difference string, err error) {
	err = read(ctx, golden, name, func(wantText io.Reader) error {
		return read(ctx, dir, name, func(gotText io.Reader) error {
			want, got := bufio.NewReader(wantText), bufio.NewReader(gotText)
			for number := 1; ; number++ {
				a, errA := want.ReadBytes('\n')
				b, errB := got.ReadBytes('\n')
				for _, err := range []error{errA, errB} {
					if err != nil && err != io.EOF {
						return err
					}
				}
				if !bytes.Equal(a, b) {
					difference = fmt.Sprintf("%s, line %d:\n- %s\n+ %s", name, number, show(a, b), show(b, a))
				}
				if difference != "" || errA != nil {
					return nil
				}
			}
		})
	})
	return difference, err
}

// show quotes a line from shortly before where it parts from the other.
func show(line, other []byte) string {
	same := short.CommonPrefix(line, other)
	switch {
	case len(line) == 0:
		return "(the end of the file)"
	case same > 100:
		return "..." + quote.Excerpt(line[same-40:])
	}
	return quote.Excerpt(line)
}
