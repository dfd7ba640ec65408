package streaming

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"keyroute/internal/text/lines"
)

func TestJoinerAgreesWithSplitAndJoin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for trial := range 300 {
		cut := lines.KeyCut{Separator: pick("\t", ",", "::"), Fields: 1 + random.IntN(2)}
		separator := pick(cut.Separator, "\t", "=>", "")
		var text, want strings.Builder
		records := random.IntN(20)
		for range records {
			fields := make([]string, 1+random.IntN(4))
			for i := range fields {
				fields[i] = pick("", "a", "bcd")
				if random.IntN(100) == 0 {
					fields[i] = strings.Repeat("x", longLine)
				}
			}
			keyFields := min(cut.Fields, len(fields))
			text.WriteString(strings.Join(fields, cut.Separator) + "\n")
			want.WriteString(strings.Join(fields[:keyFields], cut.Separator) + separator + strings.Join(fields[keyFields:], cut.Separator) + "\n")
		}
		var got strings.Builder
		j := newJoiner(&got, cut, separator)
		if err := copyLines(j, strings.NewReader(text.String())); err != nil {
			t.Fatal(err)
		}
		if got.String() != want.String() || j.records != int64(records) {
			t.Fatalf("trial %d, %+v to %q: got %d records, %.200q; want %d, %.200q", trial, cut, separator, j.records, got.String(), records, want.String())
		}
	}
}

func TestJoinerDoesNotCopyALongLine(t *testing.T) {
	j := newJoiner(io.Discard, lines.KeyCut{Separator: "\t"}, ",")
	long := strings.Repeat("x", 8*longLine)
	if err := copyLines(j, strings.NewReader(long+"\n"+"key\t"+long+"\n")); err != nil {
		t.Fatal(err)
	}
	if cap(j.buffer) > longLine {
		t.Errorf("the buffer grew to %d bytes", cap(j.buffer))
	}
}
