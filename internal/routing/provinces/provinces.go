// Package provinces writes a rules file of China's provinces.
//
// The data is libphonenumber's. That library would double the size of partitioner and
// slow every start of a wrapper, so only a test imports it, and keeps table.gz in step.
package provinces

import (
	"bufio"
	"bytes"
	"compress/gzip"
	_ "embed"
	"fmt"
	"io"
	"strings"
)

// The data places a mobile number by its first seven digits.
const firstPrefix = 1_300_000

// table is a line with the provinces' names, in order and between tabs. A byte for each
// prefix follows: the number of its province, counting from 1, or 0 if that is unknown.
//
//go:embed table.gz
var table []byte

func unpack() ([]byte, error) {
	unpacked, err := gzip.NewReader(bytes.NewReader(table))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unpacked)
}

// Write writes a rule for every mobile prefix whose province is known. Provinces are in order of name.
func Write(stdout io.Writer) error {
	data, err := unpack()
	if err != nil {
		return err
	}
	names, provinceOf, _ := bytes.Cut(data, []byte("\n"))
	out := bufio.NewWriter(stdout)
	fmt.Fprintln(out, "# Where China's mobile numbers were issued. Data: libphonenumber, Copyright The Libphonenumber Authors, Apache License 2.0.")
	for i, name := range strings.Split(string(names), "\t") {
		for offset, province := range provinceOf {
			if int(province) == i+1 {
				fmt.Fprintf(out, "%d\t%s\n", firstPrefix+offset, name)
			}
		}
	}
	fmt.Fprintln(out, "*\tother")
	return out.Flush()
}
