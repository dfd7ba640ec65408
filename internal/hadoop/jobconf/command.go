package jobconf

import (
	"strings"

	"keyroute/internal/hadoop/route"
)

// Command is a -mapper, -combiner or -reducer.
type Command struct {
	Role  string // mapper, combiner or reducer
	Text  string
	Words []string
	// Wrapper is set if partitioner run has put one before the user's own command.
	Wrapper route.Wrapper
}

// Unwrap returns the flags of the command's wrapper, and the words of the user's own command. Without a wrapper it returns neither.
func (c *Command) Unwrap() (flags, own []string) { return c.Wrapper.Unwrap(c.Words) }

// word is a piece of a command, and whether it stood in quotes.
type word struct {
	text   string
	quoted bool
}

// cutWords splits a command as Streaming does, which is not as a shell would:
// a word ends at a space and at every quote, and a backslash means nothing.
func cutWords(text string) (words []word) {
	for text != "" {
		enders, quoted := ` '"`, text[0] == '\'' || text[0] == '"'
		if quoted {
			enders, text = text[:1], text[1:]
		}
		end := strings.IndexAny(text, enders)
		if end < 0 {
			end = len(text)
		}
		if end > 0 {
			words = append(words, word{text[:end], quoted})
		}
		text = text[end:]
		if text != "" && (quoted || text[0] == ' ') {
			text = text[1:]
		}
	}
	return words
}

func newCommand(role, text string) *Command {
	c := &Command{Role: role, Text: text}
	for _, w := range cutWords(text) {
		c.Words = append(c.Words, w.text)
	}
	return c
}
