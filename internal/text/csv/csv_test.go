package csv

import (
	"testing"

	"github.com/google/go-cmp/cmp"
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
