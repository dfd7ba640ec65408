package conformance

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/tools/txtar"
)

// A jobCase is a Streaming job and what Hadoop made of it. It is kept as a txtar archive:
//
//	What the case shows.
//
//	args: -input input -mapper "cut -f 1"
//	status: fail                      the job fails; absent if it succeeds
//	order: any                        Hadoop does not fix the order of lines in a part
//	counter: mapped=7                 a total that the job prints; may repeat
//	-- input/data.txt --
//	-- scripts/tag.sh executable --
//	-- input/crlf.txt quoted --       Go string literals, one on each line, to be joined
//	-- expected/part-00000 --         held decompressed, whatever its suffix
//
// The job runs in a folder that holds the files outside expected/. The runner adds -output,
// and in arguments replaces @DIR@ with that folder and @OUT@ with the output folder.
type jobCase struct {
	about    string
	args     []string
	anyOrder bool
	files    []file
	want     outcome
}

type file struct {
	name       string
	data       string
	executable bool
}

// An outcome is all that the tests compare.
type outcome struct {
	Failed   bool
	Counters map[string]string
	Parts    map[string]string
}

const expectedPrefix = "expected/"

// forEachCase runs test on each case in testdata, as a subtest named for its file.
func forEachCase(t *testing.T, test func(t *testing.T, path string, c *jobCase)) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases in testdata (error: %v)", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			data, err := os.ReadFile(path)
			must(t, err)
			c, err := parseCase(data)
			must(t, err)
			test(t, path, c)
		})
	}
}

func parseCase(data []byte) (*jobCase, error) {
	archive := txtar.Parse(data)
	about, settings, _ := strings.Cut(string(archive.Comment), "\n\n")
	c := &jobCase{about: about, want: outcome{Counters: map[string]string{}, Parts: map[string]string{}}}
	for line := range strings.Lines(settings) {
		if err := c.set(strings.TrimSpace(line)); err != nil {
			return nil, fmt.Errorf("%q: %w", line, err)
		}
	}
	if len(c.args) == 0 {
		return nil, fmt.Errorf("no args line after the description and a blank line")
	}
	for _, section := range archive.Files {
		f, err := parseFile(section)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", section.Name, err)
		}
		if part, ok := strings.CutPrefix(f.name, expectedPrefix); ok {
			c.want.Parts[part] = f.data
		} else {
			c.files = append(c.files, f)
		}
	}
	return c, nil
}

func (c *jobCase) set(line string) (err error) {
	switch name, value, _ := strings.Cut(line, ": "); {
	case name == "args":
		c.args, err = splitWords(value)
	case name == "counter":
		counter, total, _ := strings.Cut(value, "=")
		c.want.Counters[counter] = total
	case line == "status: fail":
		c.want.Failed = true
	case line == "order: any":
		c.anyOrder = true
	default:
		err = fmt.Errorf("unknown setting")
	}
	return err
}

func parseFile(section txtar.File) (file, error) {
	words := strings.Fields(section.Name)
	f := file{name: words[0], data: string(section.Data)}
	for _, mark := range words[1:] {
		switch mark {
		case "executable":
			f.executable = true
		case "quoted":
			pieces, err := splitWords(f.data)
			if err != nil {
				return f, err
			}
			f.data = strings.Join(pieces, "")
		default:
			return f, fmt.Errorf("unknown mark %q", mark)
		}
	}
	return f, nil
}

var wordPattern = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)

// splitWords cuts text into bare words and Go string literals.
func splitWords(text string) (words []string, err error) {
	for _, word := range wordPattern.FindAllString(text, -1) {
		if word[0] == '"' {
			if word, err = strconv.Unquote(word); err != nil {
				return nil, err
			}
		}
		words = append(words, word)
	}
	return words, nil
}

// format is the inverse of parseCase.
func (c *jobCase) format() []byte {
	head := c.about + "\n\nargs:"
	for _, arg := range c.args {
		if quoted := strconv.Quote(arg); arg == "" || strings.Contains(arg, " ") || quoted != `"`+arg+`"` {
			arg = quoted
		}
		head += " " + arg
	}
	head += "\n"
	if c.want.Failed {
		head += "status: fail\n"
	}
	if c.anyOrder {
		head += "order: any\n"
	}
	for _, name := range slices.Sorted(maps.Keys(c.want.Counters)) {
		head += "counter: " + name + "=" + c.want.Counters[name] + "\n"
	}
	archive := &txtar.Archive{Comment: []byte(head)}
	for _, f := range c.files {
		archive.Files = append(archive.Files, f.format())
	}
	for _, name := range slices.Sorted(maps.Keys(c.want.Parts)) {
		archive.Files = append(archive.Files, file{name: expectedPrefix + name, data: c.want.Parts[name]}.format())
	}
	return txtar.Format(archive)
}

func (f file) format() txtar.File {
	section := txtar.File{Name: f.name}
	if f.executable {
		section.Name += " executable"
	}
	if isPlainText(f.data) {
		section.Data = []byte(f.data)
		return section
	}
	section.Name += " quoted"
	for line := range strings.Lines(f.data) {
		section.Data = append(strconv.AppendQuote(section.Data, line), '\n')
	}
	return section
}

// fragile matches what txtar or an editor would change: a section marker, white space at the
// end of a line, and a last line with no end.
var fragile = regexp.MustCompile(`(?m:^-- |[ \t]$)|[^\n]\z`)

func isPlainText(data string) bool {
	invisible := func(r rune) bool { return r != '\t' && r != '\n' && !unicode.IsPrint(r) }
	return utf8.ValidString(data) && !strings.ContainsFunc(data, invisible) && !fragile.MatchString(data)
}
