package rules

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"keyroute/internal/hadoop/partition"
	"keyroute/internal/text/csv"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

const (
	maxPrefixDigits = 15
	// A table of every seven-digit mobile prefix takes under 100,000 nodes.
	maxTrieNodes = 5_000_000
	maxTextRules = 5_000_000
	maxTails     = 4096

	restName = "other"
)

// rule is kept for a message about it. Its line is 0 if there is no such rule.
type rule struct {
	line    int
	pattern string
	group   int
}

// builder makes Rules from lines that must all be rules.
type builder struct {
	*Rules
	groupByName  map[string]int
	groupByStart map[string]int
	numbered     bool // groups are partition numbers, not names
	firstOf      [rest + 1]rule

	// A large table is a few dozen tails, each after many prefixes of digits, so each is cut only once.
	groupByTail map[string]int
}

// build reads the rules in text, whose first line has that number.
func build(name string, text []byte, number int) (*builder, error) {
	b := &builder{
		Rules: &Rules{
			name: name, Rest: noGroup, wholes: wholeKeys{groups: map[string]int{}}, starred: map[string]bool{},
			digits: digitTrie{nodes: make([]node, 1)}, prefixes: textPrefixes{groups: map[string]int{}},
		},
		groupByName: map[string]int{}, groupByStart: map[string]int{}, groupByTail: map[string]int{},
	}
	var cutter csv.Cells
	for text := range lines.All(text) {
		if err := b.read(&cutter, text, number); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
		number++
	}
	return b, nil
}

func (b *builder) has(k kind) bool { return b.firstOf[k].line > 0 }

// hasMarks reports whether any rule has a form that only a rule can have.
func (b *builder) hasMarks() bool { return b.has(wholeKey) || b.has(prefix) || b.has(rangeStart) }

// mixesTextWithDigits reports whether only unmarked text, which may be a slip, stands among prefixes of digits.
func (b *builder) mixesTextWithDigits() bool {
	return b.has(bareText) && b.has(bareDigits) && !b.hasMarks()
}

func (b *builder) read(cutter *csv.Cells, text []byte, number int) error {
	digits := countDigits(text)
	tail := text[digits:]
	if group, known := b.groupByTail[string(tail)]; known && digits > 0 && b.has(bareDigits) {
		return b.addDigits(text[:digits], group, number)
	}
	l, ok := cutLine(cutter, text, number)
	if !ok {
		return nil
	}
	if err := l.check(); err != nil {
		return err
	}
	group, err := b.group(l.cells[1])
	if err != nil {
		return err
	}
	if len(l.cells[0]) == digits && len(b.groupByTail) < maxTails {
		b.groupByTail[string(tail)] = group
	}
	return b.add(rule{number, l.cells[0], group})
}

func (b *builder) add(r rule) error {
	kind, text := readPattern(r.pattern)
	if !b.has(kind) {
		b.firstOf[kind] = r
	}
	if text != "" && !isDigits(text) {
		b.noteText(r, kind, text)
	}
	switch {
	case kind == rest:
		if b.Rest != noGroup {
			return b.checkSameGroup(r.pattern, b.Rest, r.group)
		}
		b.Rest = r.group
		return nil
	case kind == bareDigits:
		return b.addDigits([]byte(text), r.group, r.line)
	case kind == prefix && isDigits(text) && len(text) <= maxPrefixDigits:
		b.starred[text] = true
		return b.addDigits([]byte(text), r.group, r.line)
	case kind == prefix:
		return b.addText(b.prefixes.groups, text, r)
	case kind == rangeStart:
		return b.addText(b.groupByStart, text, r)
	default:
		return b.addText(b.wholes.groups, text, r)
	}
}

// noteText keeps a rule of text for ForPhones, which will respell it or refuse it.
func (b *builder) noteText(r rule, kind kind, text string) {
	if b.firstText.line > 0 {
		return
	}
	if _, isPhone := spelledDigits(text); isPhone && kind != rangeStart {
		b.spelled = append(b.spelled, r)
	} else {
		b.firstText = r
	}
}

func (b *builder) addDigits(prefix []byte, group, number int) error {
	if len(prefix) > maxPrefixDigits {
		return fmt.Errorf("prefix %s is longer than a phone number's %d digits: put = before a whole key, or * after a prefix", quote.Excerpt(prefix), maxPrefixDigits)
	}
	if len(b.digits.nodes) > maxTrieNodes {
		return errors.New("the prefixes are too many and too long: the limit is 5 million digits, where digits that prefixes share count once")
	}
	if earlier := b.digits.insert(prefix, group); earlier != noGroup {
		return b.checkSameGroup(string(prefix), earlier, group)
	}
	b.Groups[group].Rules++
	b.notePhoneForms(prefix, group, number)
	return nil
}

func (b *builder) addText(groups map[string]int, text string, r rule) error {
	if earlier, found := groups[text]; found {
		return b.checkSameGroup(r.pattern, earlier, r.group)
	}
	if len(b.wholes.groups)+len(b.prefixes.groups)+len(b.groupByStart) == maxTextRules {
		return errors.New("more than 5 million rules of text")
	}
	groups[text] = r.group
	b.Groups[r.group].Rules++
	return nil
}

// checkSameGroup allows a rule to be repeated, but not contradicted.
func (r *Rules) checkSameGroup(pattern string, earlier, group int) error {
	if earlier == group {
		return nil
	}
	return fmt.Errorf("%s is in two groups, %q and %q: keep one", quote.Excerpt([]byte(pattern)), r.Groups[earlier].Name, r.Groups[group].Name)
}

// parseNumber reads a group that is written as a number. Spreadsheets may write 3 as 3.0.
func parseNumber(cell string) (n float64, isNumber bool) {
	n, err := strconv.ParseFloat(cell, 64)
	return n, err == nil && countDigits(strings.TrimLeft(cell, "+-")) > 0
}

// group returns the partition that a rule's second cell stands for.
func (b *builder) group(cell string) (int, error) {
	if group, known := b.groupByName[cell]; known {
		return group, nil
	}
	n, numbered := parseNumber(cell)
	if len(b.Groups) == 0 {
		b.numbered = numbered
	}
	switch {
	case numbered != b.numbered:
		return 0, fmt.Errorf("group %s mixes names with partition numbers: use one kind throughout", quote.Excerpt([]byte(cell)))
	case !numbered:
		return b.namedGroup(cell)
	case n < 0 || n >= partition.Max || n != float64(int(n)):
		return 0, fmt.Errorf("partition %s is not a whole number from 0 to %d", quote.Excerpt([]byte(cell)), partition.Max-1)
	}
	for len(b.Groups) <= int(n) {
		b.Groups = append(b.Groups, Group{Name: strconv.Itoa(len(b.Groups))})
	}
	b.groupByName[cell] = int(n)
	return int(n), nil
}

// namedGroup returns the group of that name, adding it at the end if it is new.
func (b *builder) namedGroup(name string) (int, error) {
	if group, known := b.groupByName[name]; known {
		return group, nil
	}
	if len(b.Groups) == partition.Max {
		return 0, fmt.Errorf("more than %d groups", partition.Max)
	}
	b.groupByName[name] = len(b.Groups)
	b.Groups = append(b.Groups, Group{Name: name})
	return len(b.Groups) - 1, nil
}

// finish returns the rules, ready for searching. text is the whole file.
func (b *builder) finish(text []byte) (_ *Rules, err error) {
	if len(b.Groups) == 0 {
		return nil, fmt.Errorf("%s holds no rules: write one on each line, a key or prefix and then its group, as in 138,mobile", b.name)
	}
	if b.Rest == noGroup {
		if b.Rest, err = b.namedGroup(restName); err != nil {
			return nil, fmt.Errorf("%s: %w", b.name, err)
		}
	}
	b.digits.index()
	b.wholes.index()
	b.prefixes.index()
	b.ranges = newRanges(b.groupByStart)
	b.restIsFirstRange, b.rises = b.has(rangeStart), b.hasOnlyRisingRanges()
	if b.spellsRangesAsPrefixes() {
		b.restIsFirstRange = true
		b.withCountryCode, b.guesses = nil, nil
	}
	wasWrittenByBalance := b.restIsFirstRange && bytes.HasPrefix(text, []byte("*\t0\n"))
	b.hasBareDigits = b.has(bareDigits) && !IsBuiltIn(b.name) && !wasWrittenByBalance
	b.checksKeys, b.IsUTF8 = b.hasBareDigits, utf8.Valid(text)
	if len(b.spelled)+len(b.withCountryCode)+len(b.guesses) > 0 {
		b.text = text
	}
	return b.Rules, nil
}

// spellsRangesAsPrefixes recognises the files that balance wrote before there were rules for ranges.
// Their partitions rise with the keys. In those, 86138 is a step between two ranges, and has no country code.
func (b *builder) spellsRangesAsPrefixes() bool {
	last := 0
	return b.numbered && b.has(rest) && b.Rest == 0 && b.digits.rises(0, b.Rest, &last) && last == len(b.Groups)-1 && last > 0
}
