// Package compare tells whether and how the outputs of jobs differ, in bounded memory.
package compare

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"slices"
	"strings"

	"keyroute/internal/engine/input"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

const shownLines = 10

// change is a line that the second output has more often than the first, or less often.
type change struct {
	place, line string
	gained      int
}

func (c change) String() string {
	text := "+ " + quote.Excerpt([]byte(c.line))
	if c.gained < 0 {
		text = "-" + text[1:]
	}
	if times := max(c.gained, -c.gained); times > 1 {
		text += fmt.Sprintf(" (%d times)", times)
	}
	if c.place != "" {
		text += " in " + c.place
	}
	return text
}

// changes counts some changes, and keeps the first.
type changes struct {
	count int
	first []change
}

func (c *changes) add(next change) {
	c.count++
	if len(c.first) < shownLines {
		c.first = append(c.first, next)
	}
}

func (c *changes) String() string {
	var text []string
	byLine := func(a, b change) int { return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.line, b.line)) }
	for _, shown := range slices.SortedFunc(slices.Values(c.first), byLine) {
		text = append(text, shown.String())
	}
	if more := c.count - len(c.first); more > 0 {
		text = append(text, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(text, "\n")
}

// Difference is how two outputs differ as collections of lines.
type Difference struct {
	all changes
	// beyondRounding leaves out the pairs of lines that differ only in the last digits of numbers.
	beyondRounding changes
	// Each of these adds up the changes' hashes, leaving one thing out. It ends at 0 if only that has changed.
	apartFromTabs, apartFromPlace, apartFromItemOrder uint64
}

// None reports whether the outputs have the same lines.
func (d *Difference) None() bool { return d.all.count == 0 }

// OnlyRounding reports whether the outputs differ, but only past the ninth significant digit of some fractions.
func (d *Difference) OnlyRounding() bool { return !d.None() && d.beyondRounding.count == 0 }

// Note describes a difference that is all of one harmless-looking kind, or returns "".
func (d *Difference) Note() string {
	switch {
	case d.None():
		return ""
	case d.OnlyRounding():
		return "the only difference is past the ninth significant digit of numbers, where a sum depends on its order: round them"
	case d.apartFromTabs == 0:
		return "the only difference is a trailing tab, which Hadoop writes after a line that has none: change the expected lines, or give each line a value"
	case d.apartFromPlace == 0:
		return "the lines are the same, but are in other folders or side files, or in another order within a side file"
	case d.apartFromItemOrder == 0:
		return "the only difference is the order of a list's items within lines: sort each list before it is written"
	}
	return ""
}

// String shows the first lines that were lost (-) or gained (+), and the Note.
func (d *Difference) String() string {
	shown := &d.beyondRounding
	if d.OnlyRounding() {
		shown = &d.all
	}
	return strings.TrimSuffix(shown.String()+"\n"+d.Note(), "\n")
}

func (d *Difference) add(c change) {
	d.all.add(c)
	times := uint64(c.gained)
	d.apartFromTabs += times * hashOf(c.place, strings.TrimSuffix(c.line, "\t"))
	d.apartFromPlace += times * hashOf("", c.line)
	d.apartFromItemOrder += times * hashOf(c.place, withItemsSorted(c.line))
}

func hashOf(place, line string) uint64 { return maphash.Comparable(seed, [2]string{place, line}) }

// withItemsSorted takes what follows a line's first tab for a list, and sorts that.
func withItemsSorted(line string) string {
	keyLength := strings.IndexByte(line, '\t') + 1
	key, list := line[:keyLength], line[keyLength:]
	breaks := "\t[]{},;|"
	if !strings.ContainsAny(list, ",;|") {
		breaks += " "
	}
	items := strings.FieldsFunc(list, func(c rune) bool { return strings.ContainsRune(breaks, c) })
	for i, item := range items {
		items[i] = strings.Trim(item, " ()")
	}
	slices.Sort(items)
	// With the length, a list that has only lost its brackets or gained a space is still another.
	return fmt.Sprint(key, len(list), items)
}

// Lines compares the lines of two outputs, whatever their order. Each is a folder or one file.
func Lines(ctx context.Context, first, second string, placeOf Placing, memory int) (*Difference, error) {
	return Tolerance(0).lines(ctx, first, second, placeOf, memory)
}

func (t Tolerance) lines(ctx context.Context, first, second string, placeOf Placing, memory int) (*Difference, error) {
	difference, err := t.linesRead(ctx, first, second, asSaved, placeOf, memory)
	if err != nil || difference.None() || !startsWithMark(ctx, first) {
		return difference, err
	}
	// The byte order mark may be no editor's, but the job's own, as in a CSV for Excel.
	withMark, err := t.linesRead(ctx, first, second, asWritten, placeOf, memory)
	if err != nil || withMark.all.count < difference.all.count {
		return withMark, err
	}
	return difference, nil
}

// startsWithMark reports whether an output is one file, with a byte order mark.
func startsWithMark(ctx context.Context, output string) (hasMark bool) {
	if file, _, err := input.Stat(output); err == nil && !file.Stream {
		_ = file.Whole().ReadDecoded(ctx, nil, func(text *input.Text) error { // it has been read before
			hasMark = text.HadBOM
			return nil
		})
	}
	return hasMark
}

func (t Tolerance) linesRead(ctx context.Context, first, second string, how reading, placeOf Placing, memory int) (*Difference, error) {
	// Both outputs are sorted together. A record's key is a place, a NUL and a line. After it comes its side.
	sorted := shuffle.NewSort(memory / 2)
	defer sorted.Close()
	for side, output := range []string{first, second} {
		if err := addLines(ctx, sorted, output, how, placeOf, byte(side)); err != nil {
			return nil, err
		}
	}
	difference := &Difference{}
	rounding := newRounding(t, memory/2)
	defer rounding.close()
	err := sorted.Read(ctx, func(in *shuffle.Merge) error {
		return eachChange(in, func(c change) error {
			difference.add(c)
			return rounding.add(c)
		})
	})
	if err == nil {
		difference.beyondRounding, err = rounding.unpaired(ctx)
	}
	if t > 0 { // what is within it is no difference at all
		difference.all = difference.beyondRounding
	}
	return difference, err
}

func addLines(ctx context.Context, sorted *shuffle.Sort, output string, how reading, placeOf Placing, side byte) error {
	return readOutput(ctx, output, how, func(name string, text io.Reader) error {
		place, keepsOrder := placeOf(name)
		var record []byte
		number := 0
		return lines.Each(text, func(block []byte) error {
			for line := range lines.All(block) {
				record = append(record[:0], place...)
				if number++; keepsOrder {
					record = fmt.Appendf(record, ", line %d", number)
				}
				record = append(record, 0)
				record = append(record, line...)
				record = append(record, side)
				if err := sorted.Add(record, len(record)-1); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// eachChange calls use for each key that one side has more often than the other.
func eachChange(in *shuffle.Merge, use func(change) error) error {
	var grouper shuffle.Grouper
	for more := in.Next(); more; {
		record, keyLength := in.Record()
		grouper.Start(record[:keyLength])
		gained := 0
		for ; more; more = in.Next() {
			if record, keyLength = in.Record(); !grouper.Same(record[:keyLength]) {
				break
			}
			gained += 2*int(record[keyLength]) - 1
		}
		if gained != 0 {
			place, line, _ := bytes.Cut(grouper.Key(), []byte{0})
			if err := use(change{string(place), string(line), gained}); err != nil {
				return err
			}
		}
	}
	return nil
}
