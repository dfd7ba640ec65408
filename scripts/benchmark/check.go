//go:build bench

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"keyroute/internal/hadoop/codec"
)

// A digest sums up an output folder in words. Equal digests mean equal work.
type digest string

// A keyOrder compares two lines.
type keyOrder func(a, b []byte) int

var tab = []byte{'\t'}

func byKey(a, b []byte) int {
	a, _, _ = bytes.Cut(a, tab)
	b, _, _ = bytes.Cut(b, tab)
	return bytes.Compare(a, b)
}

func byNumber(a, b []byte) int {
	number := func(line []byte) float64 {
		key, _, _ := bytes.Cut(line, tab)
		value, _ := strconv.ParseFloat(string(key), 64) // the generator writes only numbers
		return value
	}
	return cmp.Compare(number(a), number(b))
}

func anyOrder(_, _ []byte) int { return 0 }

// byKeyThenLargest is -k1,1 -k2,2nr, for whole numbers with no leading zeros.
func byKeyThenLargest(a, b []byte) int {
	second := func(line []byte) []byte {
		_, line, _ = bytes.Cut(line, tab)
		line, _, _ = bytes.Cut(line, tab)
		return line
	}
	x, y := second(a), second(b)
	return cmp.Or(byKey(a, b), len(y)-len(x), bytes.Compare(y, x))
}

// digestOutput covers the name and bytes of each part file. Given an order, it
// allows for contenders that partition or break ties differently: each part
// must be in that order, and the digest covers the multiset of all the lines.
func digestOutput(dir string, order keyOrder) (digest, error) {
	parts, err := findParts(dir)
	if err != nil {
		return "", err
	}
	var (
		text  string
		lines multiset
		total int64
	)
	for _, name := range parts {
		lines.folder = maphash.String(lineSeed, filepath.Dir(name))
		part, err := os.Open(filepath.Join(dir, name))
		if err != nil {
			return "", err
		}
		var size int64
		if order == nil {
			hash := sha256.New()
			size, err = io.Copy(hash, part)
			text += fmt.Sprintf("  %s: %d bytes, SHA-256 %x\n", name, size, hash.Sum(nil))
		} else {
			size, err = lines.addPart(part, order)
			text = fmt.Sprintf("  %d lines, hashes summing to %x\n", lines.count, lines.sum)
		}
		if err := errors.Join(err, part.Close()); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		total += size
	}
	if total == 0 {
		return "", errors.New("no part file holds anything")
	}
	return digest(text), nil
}

// findParts returns the part files in dir and its subfolders, as paths from there.
// Like Hadoop, it passes over a folder whose name starts with an underscore.
func findParts(dir string) (parts []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "_"):
			return fs.SkipDir
		case strings.HasPrefix(entry.Name(), "part-"):
			parts = append(parts, path)
		}
		return nil
	})
	return parts, err
}

// A multiset stands for lines in any order, by the sum of their hashes.
type multiset struct {
	count, sum uint64
	folder     uint64 // the hash of where the next lines are
}

var lineSeed = maphash.MakeSeed()

func (m *multiset) addPart(part *os.File, order keyOrder) (size int64, err error) {
	text, err := codec.Decode(part.Name(), part)
	if err != nil {
		return 0, err
	}
	return m.addSorted(text, order)
}

// addSorted adds the lines of r, which must be in order, and returns their size.
func (m *multiset) addSorted(r io.Reader, order keyOrder) (size int64, err error) {
	reader := bufio.NewReaderSize(r, 1<<20)
	var previous []byte
	for number := 1; ; number++ {
		line, err := reader.ReadSlice('\n')
		if err == io.EOF && len(line) == 0 {
			return size, nil
		}
		if err != nil {
			return size, fmt.Errorf("line %d has no end: %w", number, err)
		}
		if number > 1 && order(previous, line) > 0 {
			return size, fmt.Errorf("line %d is out of order: %q follows %q", number, line, previous)
		}
		previous = append(previous[:0], line...)
		m.count++
		m.sum += maphash.Bytes(lineSeed, line) * (m.folder | 1)
		size += int64(len(line))
	}
}
