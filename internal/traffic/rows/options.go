// Package rows reads the rows of a traffic log.
//
// A file is read in three steps:
//
//  1. Its Layout is chosen once (layout*.go): its separator, its columns and their width.
//     Flags decide; else the file's header; else its first rows.
//     After that nothing is guessed, and each line is only checked.
//  2. The fast path (fast*.go) reads many lines at a time, a column at a time.
//  3. A line that it cannot vouch for falls back to rowReader (row*.go), which alone can call a line bad.
//
// Scanner (scan*.go) takes a file through those steps, and hands on its rows in batches (batch*.go).
package rows

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding"

	"keyroute/internal/traffic/period"
)

// Options is what the user's flags say about rows. The zero value is the default.
type Options struct {
	Keys, Values []Column // nil to let the file decide
	TextKey      bool     // the first part of the key is not a phone number
	Separator    string   // "" to let the file decide
	Header       string   // the header of every file, or ""
	Nulls        []string // values that add nothing
	Decimals     int      // the most places that a value may have
	Where        []Condition
	Tolerance    Tolerance
	// Encoding is that of the files without a byte order mark. If it is nil, their bytes pass through.
	Encoding encoding.Encoding

	// Per, if it is set, adds the period of the Time column to the key.
	Per        period.Unit
	Time       []Column // nil to let the file decide; two are a date and a time of day
	Zone       *time.Location
	SourceZone *time.Location
	TimeFormat *period.Format

	// Count adds a last value, which is 1 in every row.
	Count bool
	// ByGroup, if it is set, replaces the first part of the key with the name of its group.
	ByGroup *Groups
}

// PlacesColumns reports whether the options say where a column is, so that they fit files of any layout.
func (o *Options) PlacesColumns() bool {
	isNumbered := func(c Column) bool { return c.Name == "" }
	return o.Header != "" || slices.ContainsFunc(o.Keys, isNumbered) || slices.ContainsFunc(o.Values, isNumbered)
}

// ValueCount returns the number of values in a row, without the count.
func (o *Options) ValueCount() int { return cmp.Or(len(o.Values), len(standardValues)) }

// Width returns the number of values in a row, with the count.
func (o *Options) Width() int {
	width := o.ValueCount()
	if o.Count {
		width++
	}
	return width
}

// HasTextKeys reports whether batches have their keys in Texts, not in Digits.
func (o *Options) HasTextKeys() bool { return o.TextKey || o.rebuildsKeys() }

// rebuildsKeys reports whether a key is anything more than one cell.
func (o *Options) rebuildsKeys() bool { return o.IsCompound() || o.ByGroup != nil }

// IsCompound reports whether a key has several parts.
func (o *Options) IsCompound() bool { return len(o.Keys) > 1 || o.Per != "" }

// names returns the column names that the flags use.
func (o *Options) names() (names []string) {
	for _, column := range o.columns() {
		if column.Name != "" {
			names = append(names, column.Name)
		}
	}
	return names
}

// numbers returns the column numbers that the flags use.
func (o *Options) numbers() (numbers []int) {
	for _, column := range o.columns() {
		if column.Number != 0 {
			numbers = append(numbers, column.Number)
		}
	}
	return numbers
}

func (o *Options) columns() []Column {
	return slices.Concat(o.Keys, o.Values, o.Time, o.testedColumns())
}

// Column is a column as a flag gives it: by its name in the header, or by its number.
// Numbers count from 1, or from -1 at the end.
type Column struct {
	Name   string
	Number int
}

// ParseColumn reads a column's number or name.
func ParseColumn(text string) (Column, error) {
	text = strings.TrimSpace(text)
	number, err := strconv.ParseInt(text, 10, 32)
	switch {
	case text != "" && errors.Is(err, strconv.ErrSyntax):
		return Column{Name: text}, nil
	case err != nil || number == 0:
		return Column{}, errors.New("give a name from the header, or a number that counts from 1, or from -1 at the end")
	}
	return Column{Number: int(number)}, nil
}
