// Package secret keeps passwords and keys out of text that is stored.
//
// A secret is known by the name of the setting that holds it. But it turns up where no name stands
// beside it, as in a task's stderr. So the values are collected first, and then hidden wherever they stand.
package secret

import (
	"bytes"
	"cmp"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"keyroute/internal/text/quote"
)

// Hidden takes the place of a secret.
const Hidden = "<redacted>"

// A shorter value than these would match by chance. It is hidden only as a whole word, or only after its name.
const (
	shortestAnywhere = 6
	shortestAlone    = 4
)

// Set is some secrets. Its zero value has none, and still hides those in URIs.
type Set struct{ known []known }

// known is a secret's value, and the label that must stand before it, if any.
type known struct{ label, value string }

// inheritedVariable passes on the secrets of a script's command line, which its jobs may get under other names.
const inheritedVariable = "KEYROUTE_SECRETS"

// Collect returns the secrets in the words of a command, and in this process's environment.
func Collect(words []string) *Set {
	s := &Set{}
	for i, word := range words {
		s.Add(word)
		if i > 0 && isSecretOption(words[i-1], word) {
			s.addValue(words[i-1]+" ", word)
		}
	}
	for _, variable := range os.Environ() {
		switch name, value, _ := strings.Cut(variable, "="); name {
		case "PWD", "OLDPWD":
		case inheritedVariable:
			for _, escaped := range strings.Fields(value) {
				s.addSpellings("", quote.Unescape(escaped))
			}
		default:
			s.Add(variable)
		}
	}
	return s
}

// Export passes the secrets of a command's words on to the Collect of each process that this one starts.
func Export(words []string) error {
	inherited := Collect(nil)
	escaped := strings.Fields(os.Getenv(inheritedVariable))
	for _, k := range Collect(words).known {
		if k.label == "" && !slices.Contains(inherited.known, k) {
			escaped = append(escaped, quote.Escape(k.value))
		}
	}
	if len(escaped) == 0 {
		return nil
	}
	return os.Setenv(inheritedVariable, strings.Join(escaped, " "))
}

// Add collects the secrets in one word, such as NAME=VALUE or a mapper's command.
func (s *Set) Add(word string) {
	eachSetting(word, s.addValue)
	for _, password := range passwordsInURIs(word) {
		s.addValue(":", word[password.start:password.end])
	}
}

// addValue also adds the parts of a value that a program may take for the whole.
func (s *Set) addValue(label, value string) {
	s.addSpellings(label, value)
	for _, ends := range []string{" ", ",", ";", "&", `"'`} {
		s.addSpellings(label, upToAny(value, ends))
	}
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= shortestAnywhere {
			s.addSpellings(label, line)
		}
	}
	if decoded, err := url.PathUnescape(value); err == nil {
		s.addSpellings(label, decoded)
	}
}

// addSpellings adds a value as it is, and as messages and Streaming's own variables spell it.
func (s *Set) addSpellings(label, value string) {
	isSwitch := strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
	if value == "" || value == Hidden || isSwitch {
		return
	}
	if len(value) >= shortestAlone {
		label = ""
	}
	quoted := strconv.Quote(value)
	for _, spelling := range []string{value, quoted[1 : len(quoted)-1], quote.Line(value), quote.Escape(value), url.QueryEscape(value)} {
		if k := (known{label, spelling}); !slices.Contains(s.known, k) {
			s.known = append(s.known, k)
		}
	}
}

// Hide returns text without its secrets. Those that overlap are hidden as one, so no part of the longer is left.
func (s *Set) Hide(text string) string {
	spans := passwordsInURIs(text)
	for _, k := range s.known {
		spans = k.appendSpans(spans, text)
	}
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var safe strings.Builder
	done := 0
	for i, found := range spans {
		if i == 0 || found.start > done {
			safe.WriteString(text[done:found.start])
			safe.WriteString(Hidden)
		}
		done = max(done, found.end)
	}
	safe.WriteString(text[done:])
	return safe.String()
}

func (k known) appendSpans(spans []span, text string) []span {
	for at := 0; ; at++ {
		next := strings.Index(text[at:], k.label+k.value)
		if next < 0 {
			return spans
		}
		at += next
		found := span{at + len(k.label), at + len(k.label) + len(k.value)}
		if len(k.value) >= shortestAnywhere || found.isWholeWord(text) {
			spans = append(spans, found)
		}
	}
}

func (s span) isWholeWord(text string) bool {
	continuesWord := func(at int) bool {
		return 0 <= at && at < len(text) && isInName(text[at]) && !strings.ContainsRune("._-", rune(text[at]))
	}
	return !continuesWord(s.start-1) && !continuesWord(s.end)
}

// HideWords returns the words of a command without their secrets.
func (s *Set) HideWords(words []string) []string {
	safe := make([]string, len(words))
	for i, word := range words {
		safe[i] = s.Hide(word)
		if i > 0 && isSecretOption(words[i-1], word) {
			safe[i] = Hidden
		}
	}
	return safe
}

// CutBefore returns where to cut a piece of a long line, so that no secret is parted from its rest in the next piece.
func (s *Set) CutBefore(piece []byte) int {
	const longestURI = 1024
	earliest := max(len(piece)-longestURI, 1)
	cut := len(piece)
	if space := bytes.LastIndexAny(piece, " \t"); space >= earliest {
		cut = space + 1
	} else if scheme := bytes.LastIndex(piece, []byte(":/")); scheme >= earliest {
		cut = scheme
	}
	for _, k := range s.known {
		whole := k.label + k.value
		for start := max(cut-len(whole)+1, 1); start < cut; start++ {
			rest := piece[start:min(len(piece), start+len(whole))]
			if strings.HasPrefix(whole, string(rest)) {
				cut = start
			}
		}
	}
	return cut
}
