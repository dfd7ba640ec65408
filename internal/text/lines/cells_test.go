package lines

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// markByLoop follows a text byte by byte. It returns the marks, and the ends of the lines that leave a quote open.
func markByLoop(text []byte, separator string, allowsQuotes bool) (marks, open []int32) {
	const atStart, bare, quoted, justClosed = 0, 1, 2, 3
	marks = []int32{-1}
	for at, state := 0, atStart; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\n':
			if state == quoted {
				open = append(open, int32(at))
			}
			marks, state = append(marks, int32(at)), atStart
		case state == quoted:
			if c == '"' {
				state = justClosed
			}
		case bytes.HasPrefix(text[at:], []byte(separator)):
			marks, state = append(marks, int32(at)), atStart
			at += len(separator) - 1
		case c == '"' && allowsQuotes && state != bare:
			state = quoted
		case c != ' ' || state != atStart:
			state = bare
		}
	}
	return marks, open
}

func TestCellsAgreeWithALoop(t *testing.T) {
	quote := NewByteSet(`"`)
	rapid.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]string{",", ",", ",,", ",a,", ", "}).Draw(t, "separator")
		unit := text(rapid.SampledFrom([]string{"\",a \n", "\"\"\",,,aaaaaa  \n", "\",", ",,,,,,a\n"}).Draw(t, "alphabet"), 200).Draw(t, "unit")
		block := append(bytes.Repeat(append(unit, '\n'), rapid.IntRange(1, 300).Draw(t, "times")), '\n')
		for x := new(Index); len(block) > 0; block = block[len(x.Text):] {
			x.TakeCells(block, separator, len(separator) == 1, &quote)
			if x.HasWatched != bytes.Contains(x.Text, []byte(`"`)) {
				t.Fatalf("HasWatched is %v", x.HasWatched)
			}
			if slices.Equal(x.Doubtful, []int32{0}) && len(x.Ends) == 1 { // taken alone
				continue
			}
			marks, open := markByLoop(x.Text, separator, len(separator) == 1)
			if !slices.Equal(x.Marks, marks) || !slices.Equal(x.Doubtful, open) {
				t.Fatalf("got %v and %v, want %v and %v", x.Marks, x.Doubtful, marks, open)
			}
		}
	})
}
