package traffic

import (
	"strings"
	"testing"

	"keyroute/internal/text/lines"
)

// Whatever reducer accepts, it writes each key once, with all its sums.
func FuzzReducer(f *testing.F) {
	for _, text := range []string{
		"a\t1\t2\na\t3\t4\nb\t5\t6\t\n",
		"~@AAAA\t1\x01d\t1\t2\t3\t#phone,day|up,down|rows\n",
		"13800\t*1\t138002\t5\t138001\t7\n13800\t*1\t138001\t1\n",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var out strings.Builder
		r := &reducer{format: &Format{NoTotal: true}, stdout: &out}
		parser := newLineParser(r)
		defer parser.close()
		if lines.Each(strings.NewReader(text), parser.readBlock) != nil || parser.finish() != nil || r.finish() != nil {
			return
		}
		if got := int64(strings.Count(out.String(), "\n")); got != r.group.Groups {
			t.Errorf("%d lines for %d keys", got, r.group.Groups)
		}
		for line := range strings.Lines(out.String()) {
			if tabs := strings.Count(line, "\t"); tabs < parser.form.width {
				t.Errorf("%q has fewer than %d sums", line, parser.form.width)
			}
		}
	})
}
