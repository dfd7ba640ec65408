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
	"os"
	"path/filepath"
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
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	var (
		text  string
		lines multiset
		total int64
	)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "part-") {
			continue
		}
		part, err := os.Open(filepath.Join(dir, entry.Name()))
		if err != nil {
			return "", err
		}
		var size int64
		if order == nil {
			hash := sha256.New()
			size, err = io.Copy(hash, part)
			text += fmt.Sprintf("  %s: %d bytes, SHA-256 %x\n", entry.Name(), size, hash.Sum(nil))
		} else {
			size, err = lines.addPart(part, order)
			text = fmt.Sprintf("  %d lines, hashes summing to %x\n", lines.count, lines.sum)
		}
		if err := errors.Join(err, part.Close()); err != nil {
			return "", fmt.Errorf("%s: %w", entry.Name(), err)
		}
		total += size
	}
	if total == 0 {
		return "", errors.New("no part file holds anything")
	}
	return digest(text), nil
}

// A multiset stands for lines in any order, by the sum of their hashes.
type multiset struct{ count, sum uint64 }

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
		m.sum += maphash.Bytes(lineSeed, line)
		size += int64(len(line))
	}
}
