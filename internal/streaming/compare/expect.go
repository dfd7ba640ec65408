package compare

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"keyroute/internal/text/fastbytes"
	"keyroute/internal/text/quote"
)

// Golden is the output that is expected of a job.
type Golden struct {
	// Path is a folder like the output, or one file of all the lines in any order.
	Path string
	// Unordered compares a folder, too, by its lines in any order.
	Unordered bool
	Tolerance Tolerance
}

// Mismatch says how an output differs from its Golden.
type Mismatch struct {
	golden string
	report []string
}

func (m *Mismatch) Error() string {
	return fmt.Sprintf("the output differs from %s: expected (-), written (+)\n%s", m.golden, strings.Join(m.report, "\n"))
}

// CheckExists fails if there is nothing to compare with.
func (g Golden) CheckExists() error {
	if _, err := os.Stat(g.Path); err != nil {
		return fmt.Errorf("-expect: open %s: %w; -update writes it", g.Path, errors.Unwrap(err))
	}
	return nil
}

// Compare fails unless output, a folder or a file, is as expected.
func (g Golden) Compare(ctx context.Context, output string, memory int) error {
	areFolders := isDir(g.Path) && isDir(output)
	if areFolders && !g.Unordered {
		return g.compareExactly(ctx, output, memory)
	}
	placing := Anywhere
	if areFolders {
		placing = ByName
	}
	difference, err := g.Tolerance.lines(ctx, g.Path, output, placing, memory)
	if err != nil || difference.None() {
		return err
	}
	return &Mismatch{g.Path, []string{difference.String()}}
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (g Golden) compareExactly(ctx context.Context, dir string, memory int) error {
	report, err := g.compareFiles(ctx, dir)
	if err != nil || len(report) == 0 {
		return err
	}
	const shownFiles = 3
	if len(report) > shownFiles {
		report = append(report[:shownFiles], fmt.Sprintf("and %d more files", len(report)-shownFiles))
	}
	difference, err := g.Tolerance.lines(ctx, g.Path, dir, ByName, memory)
	switch {
	case err != nil: // the report stands without a note
	case difference.None():
		report = append(report, "the lines are the same; only their order, their ends or their files differ, which -unordered accepts")
	case difference.Note() != "":
		report = append(report, difference.Note())
	}
	return &Mismatch{g.Path, report}
}

// compareFiles describes each file that differs.
func (g Golden) compareFiles(ctx context.Context, dir string) (report []string, err error) {
	want, err := Names(ctx, g.Path)
	if err != nil {
		return nil, fmt.Errorf("-expect: %w", err)
	}
	got, err := Names(ctx, dir)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(want, got)
	slices.Sort(all)
	for _, name := range slices.Compact(all) {
		_, written := slices.BinarySearch(got, name)
		_, expected := slices.BinarySearch(want, name)
		var difference string
		switch {
		case !written:
			difference = name + " is expected but was not written"
		case !expected:
			difference = name + " was written but is not expected"
		default:
			if difference, err = g.compareFile(ctx, dir, name); err != nil {
				return nil, err
			}
		}
		if difference != "" {
			report = append(report, difference)
		}
	}
	return report, nil
}

// compareFile shows the first line in which two files differ, or returns "".
func (g Golden) compareFile(ctx context.Context, dir, name string) (difference string, err error) {
	err = readFile(ctx, g.Path, name, func(want io.Reader) error {
		return readFile(ctx, dir, name, func(got io.Reader) (err error) {
			difference, err = g.firstDifference(name, bufio.NewReader(want), bufio.NewReader(got))
			return err
		})
	})
	return difference, err
}

func (g Golden) firstDifference(name string, want, got *bufio.Reader) (string, error) {
	for number := 1; ; number++ {
		wantLine, err := want.ReadBytes('\n')
		if err != nil && err != io.EOF {
			return "", err
		}
		gotLine, err := got.ReadBytes('\n')
		if err != nil && err != io.EOF {
			return "", err
		}
		passes := bytes.Equal(wantLine, gotLine) || g.Tolerance > 0 && g.Tolerance.areCloseLines(string(wantLine), string(gotLine))
		if !passes {
			return fmt.Sprintf("%s, line %d:\n- %s\n+ %s", name, number, show(wantLine, gotLine), show(gotLine, wantLine)), nil
		}
		if err == io.EOF {
			return "", nil
		}
	}
}

// show quotes a line from shortly before where it differs from the other.
func show(line, other []byte) string {
	same := fastbytes.CommonPrefix(line, other)
	switch {
	case len(line) == 0:
		return "(the end of the file)"
	case same > 100:
		return "..." + quote.Excerpt(line[same-40:])
	}
	return quote.Excerpt(line)
}
