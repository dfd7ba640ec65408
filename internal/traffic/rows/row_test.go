package rows

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"keyroute/internal/engine/tally"
	"keyroute/internal/text/lines"
)

func full(phone, up string) string {
	return "1700000000000\t" + phone + "\t02-00:CMCC\t192.0.2.1\texample.net\tvideo\t12\t23\t" + up + "\t7\t200"
}

func describe(r *rowReader, line []byte) string {
	switch verdict, f := r.read(line); {
	case verdict == bad:
		return f.what
	case verdict != used:
		return map[bool]string{true: "blank", false: "heading"}[verdict == blank]
	case r.TextKey:
		return fmt.Sprintf("%s %d", r.text, r.values)
	}
	return fmt.Sprintf("%s %d", r.phone.Text(new([16]byte)), r.values)
}

func TestRowRules(t *testing.T) {
	const good = "13700001033 [5 7]"
	for line, want := range map[string]string{
		full("13700001033", "5"):                      good,
		"\ufeff" + full("+86 137-0000-1033", " 5.0 "): good,
		full("008613700001033", `"5"`):                good,
		full("8623700001033", "5"):                    "8623700001033 [5 7]",
		full("0101234", "9223372036854775807"):        "0101234 [9223372036854775807 7]",
		"1;13700001033;a,b;5;7;404;;":                 good,
		`1,13700001033,"a; b",5,7,200`:                good,
		"  1   13700001033 5 7 200 ":                  good,
		"1\t13700001033\tm\ti\th\tc\t1\t2\t5\t7\t":    good,
		"1\t13700001033\tm\ti\th\t\t1\t2\t5\t200\t":   "13700001033 [5 200]",

		"":                    "blank",
		",, ,":                "blank",
		"Exported 2024-03-01": "heading",
		"sep=;":               "heading",
		"id,phone,up,down,st": "heading",

		full("123456", "5"):                                 `column 2, "123456", is not a phone number`,
		full("1234567890123456", "5"):                       `column 2, "1234567890123456", is not a phone number`,
		full("2024-03-01", "5"):                             `column 2, "2024-03-01", is not a phone number`,
		full("1.37E+10", "5"):                               `column 2, "1.37E+10", is in scientific notation`,
		full("", "5"):                                       `column 2, "", is empty`,
		full("13700001033", ""):                             `column 9, "", is empty`,
		full("13700001033", "-5"):                           `column 9, "-5", is negative`,
		full("13700001033", "5.5"):                          `column 9, "5.5", is not a whole number`,
		full("13700001033", "5,856"):                        `column 9, "5,856", has a separator`,
		full("13700001033", "2.000"):                        `column 9, "2.000", has a separator`,
		full("13700001033", "1e3"):                          `column 9, "1e3", is in scientific notation`,
		full("13700001033", "9223372036854775808"):          `column 9, "9223372036854775808", overflows`,
		full("13700001033", "92233720368547758080"):         `column 9, "92233720368547758080", overflows`,
		"1,13700001033,5,7,299":                             `column 5, "299", is not an HTTP status`,
		"13700001033,5000000,7,200":                         "too few columns (4)",
		"1,13700001033,m,i,h,1,2,5,7,200,":                  "column 11 is empty",
		`1,13700001033,5,7,"200`:                            "a quote is not closed",
		"Total,,,5,7,":                                      "column 5",
		"\x001\x00\t\x001\x003\x007\x00":                    "the line holds NUL bytes",
		"1|13700001033|5|7|200":                             "too few columns (1)",
		"2024-03-01|137-0000-1033|5|7|200":                  "too few columns (1)",
		"0\t" + full("13700001033", "5"):                    `column 2, "1700000000000", is not a mobile number, but column 3 is`,
		full("13700001033", "5") + full("13800001931", "6"): `column 11, "2001700000000000", looks like a status with the next row`,
		"1,13800000001,5,7,200\ufeff2,13900000002,1,2,200":  `column 5, "200\ufeff2", looks like a status`,
		"t,13800000002,m,i,h,c,extra,3,4,1000,2000,":        `column 11, "2000", is not an HTTP status`,
		strings.Repeat(",", lines.MaxCells) + "1":           "the line has more than 65536 columns",
		full("13700001033", "5") + "\t200":                  "the line has 12 columns, but a status in column 11 too",
		"1,13700001033,m,i,h,c,1,2,2,826,40,916,200":        `column 12, "916", may be the end of a number`,
		"1 13700001033 m i h two words 1 2 5 7 200":         good,
		"id,phone,Down,Up,status":                           "the header has down before up",
		"\x1f\x8b\x08\x00":                                  "this is gzip data",
	} {
		if got := describe(&rowReader{Layout: &Layout{}}, []byte(line)); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", line, got, want)
		}
	}
}

var layouts = []Layout{
	{}, {Values: []int{-2}}, {Key: 2, TextKey: true}, {Key: -4}, {Key: 1, Values: []int{2, -1}}, {Key: 1, Values: []int{3}, TextKey: true},
	{Key: 2, Separator: ","}, {Key: 2, Separator: " ", TextKey: true}, {Key: 2, Separator: "|", TextKey: true}, {Key: 2, Separator: "||"},
}

// checkScanner compares a Scanner with the row rules applied to one line at a time.
func checkScanner(t rapid.TB, layout Layout, text string) {
	layout.SkipBad = true
	var want, got []string
	var wantCounts [4]int64
	scanner := NewScanner(&layout, func(b *tally.Batch) error {
		for row := range b.Len() {
			values := make([]uint64, layout.Width())
			b.Row(row, values)
			got = append(got, fmt.Sprintf("%s %d", b.Key(row, new([16]byte)), values))
		}
		return nil
	})
	err := lines.Each(strings.NewReader(text), func(block []byte) error {
		for line := range lines.All(block) {
			r := &rowReader{Layout: &layout}
			verdict, _ := r.read(line)
			if wantCounts[verdict]++; verdict == used {
				want = append(want, describe(r, line))
			}
		}
		return scanner.scan(block)
	})
	gotCounts := [4]int64{used: scanner.Used, blank: scanner.Blank, heading: scanner.Headings, bad: scanner.Bad}
	if diff := cmp.Diff(want, got); diff != "" || err != nil || gotCounts != wantCounts {
		t.Fatalf("%+v: error %v, counts %v, want %v (-rules +scanner):\n%s", layout, err, gotCounts, wantCounts, diff)
	}
}

func TestScannerFollowsTheRules(t *testing.T) {
	odd := rapid.SampledFrom([]string{"", " ", "\ufeff", "8613700001033", "008613700001033", "123456", "~@AAAA", "a b", " 5", "5 ", "5.0", `"5"`, `"a,b"`,
		";", "\t", ",", "1:", "1/", "123456789", "1234567890123456", "12345678901234567", "299", "0200", "80000001", "138-0000-1931", "200", "826"})
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		separators := rapid.SampledFrom([]string{"\t", ",", ";", " ", "  ", "|", "||"})
		separator := separators.Draw(t, "separator")
		for range rapid.IntRange(1, 40).Draw(t, "rows") {
			cells := strings.Split(full("13700001033", "5"), "\t")
			cut := rapid.IntRange(0, 7).Draw(t, "cut")
			cells = append(cells[:2], cells[2+cut:]...)
			if rapid.IntRange(0, 3).Draw(t, "wider") == 0 {
				cells = slices.Insert(cells, rapid.IntRange(0, len(cells)).Draw(t, "where"), odd.Draw(t, "extra"))
			}
			for range rapid.IntRange(0, 2).Draw(t, "changes") {
				cells[rapid.IntRange(0, len(cells)-1).Draw(t, "at")] = odd.Draw(t, "cell")
			}
			if rapid.IntRange(0, 3).Draw(t, "quoted") == 0 {
				cells = strings.Split(`"`+strings.Join(cells, "\"\x00\"")+`"`, "\x00")
			}
			text.WriteString(strings.Join(cells, rapid.OneOf(rapid.Just(separator), rapid.Just(separator), separators).Draw(t, "this")))
			text.WriteString(rapid.SampledFrom([]string{"\n", "\n", "\n", ""}).Draw(t, "end"))
		}
		for _, layout := range layouts {
			checkScanner(t, layout, text.String())
		}
	})
}

func FuzzRows(f *testing.F) {
	for i, separator := range []string{"\t", ",", " ", ";", "|"} {
		f.Add(uint8(i), strings.ReplaceAll(full("13700001033", "5")+"\r\n1\t+8613700001033\t\"5\"\t7\t200\n", "\t", separator))
	}
	f.Fuzz(func(t *testing.T, layout uint8, text string) {
		checkScanner(t, layouts[int(layout)%len(layouts)], text)
	})
}
