package rules

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/text/csv"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// BuiltIn lists the rules that need no file.
const BuiltIn = "province-demo, carrier-demo or carrier"

// Limits of a rules file. A table of every seven-digit mobile prefix has under a million lines.
const (
	maxPrefixDigits = 15
	maxTrieNodes    = 5_000_000
)

const restGroup = "other"

//go:embed tables
var tables embed.FS

// Load reads the built-in rules of that name, or else the file.
func Load(name string) (*Rules, error) {
	if table, err := tables.ReadFile("tables/" + name + ".tsv"); err == nil {
		return Parse(name, bytes.NewReader(table))
	}
	var rules *Rules
	err := input.ReadAll(context.Background(), []string{name}, func(text *input.Text) (err error) {
		rules, err = Parse(name, text)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("rules %q: no such file, and not one of %s\npartitioner provinces writes a file of the real provinces; in a Streaming job, ship a file with -files and give its base name", name, BuiltIn)
	}
	return rules, err
}

// Parse reads lines of a prefix and its group. name is for messages.
func Parse(name string, text io.Reader) (*Rules, error) {
	p := rulesParser{Rules: Rules{nodes: make([]node, 1), rest: -1}, byName: map[string]int{}, byTail: map[string]int{}}
	number := 0
	err := lines.Each(text, func(block []byte) error {
		for line := range lines.All(block) {
			number++
			if err := p.read(bytes.TrimPrefix(line, lines.BOM)); err != nil {
				return fmt.Errorf("%s:%d: %w", name, number, err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(p.Groups) == 0 {
		return nil, fmt.Errorf("%s holds no rules: write one on each line, a prefix of digits and then its group, as in 138,mobile", name)
	}
	if p.rest < 0 {
		if p.rest, err = p.named([]byte(restGroup)); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	p.index()
	return &p.Rules, nil
}

type rulesParser struct {
	Rules
	cells    csv.Cells
	byName   map[string]int
	numbered bool // groups are partition numbers, not names

	// A large table is a few dozen texts, each after many prefixes, so each is parsed only once.
	byTail map[string]int
}

const maxTails = 4096

func (p *rulesParser) read(line []byte) error {
	digits := countDigits(line)
	tail := line[digits:]
	if group, known := p.byTail[string(tail)]; known && digits > 0 && digits <= maxPrefixDigits {
		return p.add(line[:digits], group)
	}
	line = cutComment(line)
	separator := csv.Separator(line)
	cells, closed := p.cells.Cut(line, separator)
	for i := range cells {
		cells[i] = csv.Unquote(cells[i])
	}
	if cells = csv.TrimEmpty(cells); len(cells) == 0 || bytes.HasPrefix(cells[0], []byte("#")) {
		return nil
	}
	prefix, isRest := cells[0], string(cells[0]) == "*"
	switch {
	case !closed:
		return errors.New("a quote is not closed")
	case !isRest && !isDigits(prefix):
		if len(p.Groups) == 0 && isHeading(cells, separator) {
			return nil
		}
		return fmt.Errorf("%s is not a prefix: write digits, or * for the rest, then a tab, comma or space, then the group", quote.Excerpt(prefix))
	case len(prefix) > maxPrefixDigits:
		return fmt.Errorf("prefix %s is longer than a phone number's %d digits", quote.Excerpt(prefix), maxPrefixDigits)
	case len(cells) == 1:
		return fmt.Errorf("prefix %s has no group after it", prefix)
	case len(cells) > 2:
		return fmt.Errorf("%d columns, but a rule is a prefix and a group: drop the others, or put a tab before a name that has spaces", len(cells))
	}
	group, err := p.group(cells[1])
	if err != nil {
		return err
	}
	if len(prefix) == digits && len(p.byTail) < maxTails {
		p.byTail[string(tail)] = group
	}
	return p.add(prefix, group)
}

func (p *rulesParser) add(prefix []byte, group int) error {
	if len(p.nodes) > maxTrieNodes {
		return errors.New("the prefixes are too many and too long: the limit is 5 million distinct beginnings of prefixes")
	}
	owner, added := p.rest, false
	if string(prefix) != "*" {
		owner, added = p.insert(prefix, group)
	} else if p.rest < 0 {
		p.rest, owner = group, group
	}
	if owner != group {
		return fmt.Errorf("prefix %s is in two groups, %q and %q: keep one", prefix, p.Groups[owner].Name, p.Groups[group].Name)
	}
	if added {
		p.Groups[group].Prefixes++
	}
	return nil
}

// cutComment drops a # that starts the line or follows a blank, outside quotes, and all after it.
func cutComment(line []byte) []byte {
	for from := 0; ; from++ {
		i := bytes.IndexByte(line[from:], '#')
		if i < 0 {
			return line
		}
		from += i
		if from == 0 || (line[from-1] == ' ' || line[from-1] == '\t') && bytes.Count(line[:from], []byte(`"`))%2 == 0 {
			return bytes.TrimRight(line[:from], " \t")
		}
	}
}

// isHeading tells a title or header from a first rule that is mistyped.
func isHeading(cells [][]byte, separator string) bool {
	if first, _ := utf8.DecodeRune(cells[0]); len(cells) == 1 || len(cells[0]) == 0 {
		return len(cells[0]) > 0 && !unicode.IsDigit(first) && !strings.ContainsRune("+*", first)
	}
	return !bytes.ContainsFunc(cells[0], unicode.IsDigit) && (separator == csv.Spaces || !isDigits(cells[1]))
}

func isDigits(text []byte) bool { return len(text) > 0 && countDigits(text) == len(text) }

// countDigits returns how many digits text starts with.
func countDigits(text []byte) (n int) {
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// group returns the partition that a rule's second cell stands for.
func (p *rulesParser) group(cell []byte) (int, error) {
	if group, ok := p.byName[string(cell)]; ok {
		return group, nil
	}
	n, err := strconv.ParseFloat(string(cell), 64)
	numbered := err == nil && isDigits(bytes.TrimLeft(cell, "+-")[:1])
	if len(p.Groups) == 0 {
		p.numbered = numbered
	}
	switch {
	case numbered != p.numbered:
		return 0, fmt.Errorf("group %s mixes names with partition numbers: use one kind throughout", quote.Excerpt(cell))
	case !numbered:
		return p.named(cell)
	case n < 0 || n >= partition.Max || n != float64(int(n)):
		return 0, fmt.Errorf("partition %s is not a whole number from 0 to %d", quote.Excerpt(cell), partition.Max-1)
	}
	for len(p.Groups) <= int(n) {
		p.Groups = append(p.Groups, Group{Name: strconv.Itoa(len(p.Groups))})
	}
	p.byName[string(cell)] = int(n)
	return int(n), nil
}

// named returns the group of that name, adding it at the end if it is new.
func (p *rulesParser) named(name []byte) (int, error) {
	group, ok := p.byName[string(name)]
	if !ok {
		if group = len(p.Groups); group == partition.Max {
			return 0, fmt.Errorf("more than %d groups", partition.Max)
		}
		p.byName[string(name)] = group
		p.Groups = append(p.Groups, Group{Name: string(name)})
	}
	return group, nil
}
