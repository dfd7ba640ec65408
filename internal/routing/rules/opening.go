package rules

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/quote"
)

// A header such as "country,group" has the form of a rule such as "DE,germany".
// This file tells them apart.
//
// In a file of digit prefixes, text is no rule: what stands above the first prefix
// is titles and one header. In any other file, a header is known by its column names,
// or by standing above partition numbers. A line that fits neither reading well is
// refused, and one that fits both is read as a rule, with a note.

// opening is the lines above the first that can only be a rule.
type opening struct {
	name  string
	text  []byte
	lines []placedLine
	body  placedLine // the line after them; it has no cells at the end of the file
	notes []string
}

type placedLine struct {
	line
	offset int
}

// A table with its columns swapped reads as keys and partition numbers, and then has more than manyPartitions.
const manyPartitions = 100

// maxOpening keeps a long table of text from being held line by line.
const maxOpening = 1000

func readOpening(name string, text []byte) *opening {
	o := &opening{name: name, text: text, body: placedLine{offset: len(text)}}
	var cutter csv.Cells
	for offset, number := 0, 1; offset < len(text); number++ {
		length := bytes.IndexByte(text[offset:], '\n')
		if l, ok := cutLine(&cutter, text[offset:offset+length], number); ok {
			if !l.mayBeHeading() || len(o.lines) == maxOpening {
				o.body = placedLine{l, offset}
				break
			}
			o.lines = append(o.lines, placedLine{l, offset})
		}
		offset += length + 1
	}
	return o
}

// mayBeHeading tells a title or header from a rule, even one that is mistyped.
func (l line) mayBeHeading() bool {
	kind, _ := readPattern(l.cells[0])
	first, _ := utf8.DecodeRuneInString(l.cells[0])
	switch {
	case l.openQuote || l.cells[0] == "":
		return false
	case l.namesBothColumns() || l.isRuler():
		return true
	case len(l.cells) == 1:
		return !unicode.IsDigit(first) && first != '+' && first != '*'
	case kind == rest, kind != bareText && len(l.cells) == 2:
		return false
	}
	return !strings.ContainsFunc(l.cells[0], unicode.IsDigit) && (l.separator == csv.Spaces || !isDigits(l.cells[1]))
}

// isRuler reports whether the line is the dashes that query tools draw under a header.
func (l line) isRuler() bool {
	text := strings.Join(l.cells, "")
	return len(text) > 2 && strings.Trim(text, "-=+|") == ""
}

// build reads the rules of the whole file.
func (o *opening) build() (*builder, error) {
	o.dropTitles()
	b, err := o.buildFrom(o.body)
	if err != nil {
		return nil, err
	}
	if b.has(bareDigits) && !b.has(bareText) && !b.hasMarks() {
		err = o.skipHeader()
	} else {
		b, err = o.buildWithText(b)
	}
	if err != nil {
		return nil, err
	}
	b.Notes = o.notes
	return b, nil
}

func (o *opening) buildFrom(first placedLine) (*builder, error) {
	return build(o.name, o.text[first.offset:], first.number)
}

// next returns the line after o.lines[i].
func (o *opening) next(i int) placedLine {
	if i+1 < len(o.lines) {
		return o.lines[i+1]
	}
	return o.body
}

// tableSeparator returns the separator of a line that is surely in the table. There must be some line.
func (o *opening) tableSeparator() string {
	if o.body.cells != nil {
		return o.body.separator
	}
	return o.lines[len(o.lines)-1].separator
}

// dropTitles removes the first lines for as long as they do not fit the table below them.
func (o *opening) dropTitles() {
	o.lines = slices.DeleteFunc(o.lines, placedLine.isRuler)
	for len(o.lines) > 0 {
		l, next := o.lines[0], o.next(0)
		prose := l.separator == csv.Spaces && (len(l.cells) > 2 || o.tableSeparator() != csv.Spaces)
		aboveHeader := next.namesBothColumns() && next.separator != l.separator
		if len(l.cells) > 1 && !prose && !aboveHeader {
			return
		}
		if len(l.cells) == 2 && !l.namesAColumn() && !next.namesBothColumns() {
			o.note(l, "is read as a title. If it is a rule, separate its columns as the other rules do")
		}
		o.lines = o.lines[1:]
	}
}

// skipHeader checks the opening of a file of digit prefixes: nothing may follow the header.
func (o *opening) skipHeader() error {
	if !slices.ContainsFunc(o.lines, placedLine.namesAColumn) {
		// No line is surely the header, so only those with the form of a rule count.
		o.lines = slices.DeleteFunc(o.lines, func(l placedLine) bool { return len(l.cells) != 2 })
		for len(o.lines) > 1 && o.lines[0].separator != o.body.separator {
			o.lines = o.lines[1:]
		}
	}
	if len(o.lines) == 0 {
		return nil
	}
	header := 0
	for i, l := range o.lines {
		if l.namesBothColumns() || l.namesAColumn() && !o.lines[header].namesBothColumns() {
			header = i
		}
	}
	if header+1 < len(o.lines) {
		stray := o.lines[header+1]
		return o.notAPrefix(stray.number, stray.cells[0])
	}
	if l := o.lines[header]; !l.namesAColumn() {
		o.note(l, "is read as a header. If it is a rule for a whole key, put = before it")
	}
	return nil
}

func (o *opening) notAPrefix(number int, cell string) error {
	return fmt.Errorf("%s:%d: %s is not a prefix: write digits, or * for the rest; if it is a whole key, put = before it", o.name, number, quote.Excerpt([]byte(cell)))
}

// buildWithText reads a file in which text may be a rule. body holds the rules below the opening.
func (o *opening) buildWithText(body *builder) (b *builder, err error) {
	if len(o.lines) == 0 {
		o.noteMixture(body)
		return body, o.checkFirstRule(body, o.body)
	}
	first, second := o.lines[0], o.next(0)
	if second.namesBothColumns() && !second.repeatsItsKey() && second.cells[1] != first.cells[1] {
		return nil, fmt.Errorf("%s:%d: %s looks like a header, but is not the first line: put # before each heading, or = before a rule", o.name, second.number, second)
	}
	if b, err = o.buildFrom(second); err != nil {
		return nil, err
	}
	// A header would not repeat its key, or name a group that rules use.
	_, isUsed := b.groupByName[first.cells[1]]
	_, standsAgain := b.wholes.groups[first.cells[0]]
	mayBeRule := (first.repeatsItsKey() || isUsed && !standsAgain) && !keyName().MatchString(first.cells[0]) && !groupName().MatchString(first.cells[1])
	isHeader := first.namesBothColumns() && !mayBeRule
	if isHeader || !first.hasNumberedGroup() && second.hasNumberedGroup() {
		return b, o.checkHeader(b, first)
	}
	if b, err = o.buildFrom(first); err != nil {
		return nil, err
	}
	return b, o.checkFirstRule(b, first)
}

func (l line) repeatsItsKey() bool { return strings.EqualFold(l.cells[0], l.cells[1]) }

// checkFirstRule asks whether the first line, which b has read as a rule, could be a header.
func (o *opening) checkFirstRule(b *builder, first placedLine) error {
	if !b.has(bareText) || b.firstOf[bareText].line != first.number {
		return nil
	}
	switch isPlausible := b.numbered || b.Groups[0].Rules > 1 || b.Rest == 0 || first.repeatsItsKey(); {
	case b.numbered && len(b.Groups) > manyPartitions && len(b.groupByName) < len(b.Groups)/2:
		o.note(first, "is read as a key and its partition, though most partitions get no rule. If the number is a prefix, swap the columns")
	case isPlausible && !first.namesBothColumns():
	case !isPlausible && first.namesAColumn():
		return fmt.Errorf("%s:%d: %s may be a header or a rule: put # before a header, or = before a rule", o.name, first.number, first)
	default:
		o.note(first, "is read as a rule. If it is a header, put # before it. To silence this note, add key,group as line 1")
	}
	return nil
}

// checkHeader fails if a header contradicts the rules below it.
func (o *opening) checkHeader(b *builder, header placedLine) error {
	switch group, found := b.wholes.groups[header.cells[0]]; {
	case header.namesGroupFirst():
		return fmt.Errorf("%s:%d: the header %s puts the group first: swap the columns", o.name, header.number, header)
	case b.mixesTextWithDigits() && namesPrefixes(header.cells[0]) && b.firstText.line > 0:
		return o.notAPrefix(b.firstText.line, b.firstText.pattern)
	case found && b.Groups[group].Name == header.cells[1]:
		return fmt.Errorf("%s: the header %s stands again below line %d: keep only the first", o.name, header, header.number)
	case !header.namesAColumn():
		o.note(header, "is read as a header, since the groups below it are numbers")
	}
	o.noteMixture(b)
	return nil
}

// noteMixture points out text among digit prefixes, which may be a mistyped prefix.
func (o *opening) noteMixture(b *builder) {
	if b.mixesTextWithDigits() {
		text := b.firstOf[bareText]
		o.notes = append(o.notes, fmt.Sprintf("%s:%d: %s is read as a whole key, among prefixes of digits. If that is meant, put = before it",
			o.name, text.line, quote.Excerpt([]byte(text.pattern))))
	}
}

func (o *opening) note(l placedLine, reading string) {
	o.notes = append(o.notes, fmt.Sprintf("%s:%d: %s %s", o.name, l.number, l, reading))
}

func (l line) hasNumberedGroup() bool {
	if len(l.cells) != 2 {
		return false
	}
	_, isNumber := parseNumber(l.cells[1])
	return isNumber
}
