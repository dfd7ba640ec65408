package csv

import (
	"strings"
	"testing"

	"keyroute/internal/text/lines"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestCells(t *testing.T) {
	for line, want := range map[string][]string{
		" a \t\"b\"\tc,d":       {"a", `"b"`, "c,d"},
		"a;b,c;":                {"a", "b,c", ""},
		`a, "b; ""c"", d" ,e`:   {"a", `b; "c", d`, "e"},
		"  a   b c ":            {"a", "b", "c"},
		`5" disk,b`:             {`5" disk`, "b"},
		"\xa0\x85 \t\xb0\xa1\t": {"\xa0\x85", "\xb0\xa1", ""},
		`a,"b`:                  nil,
	} {
		cells, closed := new(Cells).Cut([]byte(line), Separator([]byte(line)))
		var got []string
		for _, cell := range cells {
			if closed {
				got = append(got, string(cell))
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", line, diff)
		}
	}
}

func TestTheIndexHasTheCellsOfCutRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]string{"\t", Spaces, "|", "||"}).Draw(t, "separator")
		pieces := rapid.SampledFrom([]string{separator, separator, `"`, `"`, "[", "]", `\`, " ", "a", "bc", "\n"})
		text := strings.Join(rapid.SliceOfN(pieces, 0, 80).Draw(t, "text"), "") + "\n"
		var index lines.Index
		Index(&index, []byte(strings.Repeat(text, rapid.IntRange(1, 4).Draw(t, "times"))), separator)
		first := int32(0)
		for line, end := range index.Ends {
			var got, want []string
			start := index.Marks[first] + 1
			for _, mark := range index.Marks[first+1 : end+1] {
				if mark > start || separator != Spaces {
					got = append(got, string(new(Cells).Clean(index.Text[start:mark], separator)))
				}
				start = mark + int32(len(separator))
			}
			cells, _ := new(Cells).CutRow(index.Line(line), separator)
			for _, cell := range cells {
				want = append(want, string(cell))
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("%q:\n%s", index.Line(line), diff)
			}
			first = end
		}
	})
}
