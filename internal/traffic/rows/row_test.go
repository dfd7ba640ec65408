package rows

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"keyroute/internal/engine/tally"
	"keyroute/internal/text/csv"
	"keyroute/internal/text/lines"
	"keyroute/internal/traffic/period"
)

func full(phone, up string) string {
	return "1700000000000\t" + phone + "\t02-00:CMCC\t192.0.2.1\texample.net\tvideo\t12\t23\t" + up + "\t7\t200"
}

func describe(r *rowReader, line []byte) string {
	switch verdict, f := r.read(line); verdict {
	case bad:
		return r.describe(f)
	case blank:
		return "blank"
	}
	var b batch
	b.reset(r.Options, 1)
	b.set(0, &r.row)
	return describeBatch((&keyBuilder{Options: r.Options, clock: r.logClock}).build(&b))[0]
}

func describeBatch(b *tally.Batch) (rows []string) {
	for row := range b.Len() {
		values := make([]uint64, len(b.Values))
		b.Row(row, values)
		rows = append(rows, fmt.Sprintf("%s %d", b.Key(row, new([16]byte)), values))
	}
	return rows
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

		"":     "blank",
		",, ,": "blank",

		full("013700001033", "5"):        good,
		full("08613700001033", "5"):      good,
		full("13700001033.0", "5"):       good,
		full("(+86) 137 0000 1033", "5"): good,
		full("+008613700001033", "5"):    good,
		full("+861064800001234", "5"):    "1064800001234 [5 7]",
		full("+1 305 555 0100", "5"):     "0013055550100 [5 7]",
		full("+1 (305) 555-0100", "5"):   "0013055550100 [5 7]",
		full("01012345678", "5"):         "01012345678 [5 7]",
		full("13700001033.5", "5"):       `column 2, "13700001033.5", is not a phone number`,

		"1,1440000000001,15000000000,7,200": "1440000000001 [15000000000 7]",
		"1,80000001,x,13700001033,5,7,200":  "80000001 [5 7]",
		"13700001033,1700000000,5,7,200":    `column 2, "1700000000", is not a mobile number, but column 1 is`,
		"13700001033,20240301,5,7,200":      `column 2, "20240301", is not a mobile number, but column 1 is`,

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
	} {
		r := newRowReader(&Options{})
		r.layout = r.headerless()
		r.layout.separator, r.layout.full = csv.Separator([]byte(line)), true
		if got := describe(r, []byte(line)); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", line, got, want)
		}
	}
}

func numbered(numbers ...int) (columns []Column) {
	for _, number := range numbers {
		columns = append(columns, Column{Number: number})
	}
	return columns
}

var optionSets = []Options{
	{}, {Values: numbered(-2)}, {Keys: numbered(2), TextKey: true}, {Keys: numbered(-4)}, {Keys: numbered(1), Values: numbered(2, -1)},
	{Keys: numbered(1), Values: numbered(3), TextKey: true}, {Keys: numbered(2, 12)},
	{Keys: numbered(2), Separator: ","}, {Keys: numbered(2), Separator: " ", TextKey: true},
	{Keys: numbered(2), Separator: "|", TextKey: true}, {Keys: numbered(2), Separator: "||"},
	{Keys: numbered(2, 3), Count: true}, {Keys: numbered(3, 2), TextKey: true}, {Per: period.Hour, Zone: time.UTC},
	{Nulls: []string{"", "5", "a b"}}, {Values: numbered(-2), Nulls: []string{"5.0"}}, {Keys: numbered(3), TextKey: true, Separator: ", "},
	{Keys: numbered(3), TextKey: true, Encoding: unicode.UTF8}, {Header: "a,phone,b,up,down"},
	{Decimals: 2}, {Decimals: 18, Values: numbered(-2)}, {Header: "#Fields: a phone up down status"},
	{Where: []Condition{{Column: Column{Number: -1}, Texts: []string{"200", "a,b"}}}},
	{Keys: numbered(2), Values: numbered(-2), Where: []Condition{{Column: Column{Number: 3}, Texts: []string{"5", ""}, IsNegated: true}}},
}

func records(text, separator string) (all [][]byte) {
	for rest := lines.Normalize([]byte(text)); len(rest) > 0; {
		length := bytes.IndexByte(rest, '\n') + 1
		if csv.AllowsQuotes(separator) {
			length, _ = lines.JoinRecord(rest, separator[0])
		}
		all, rest = append(all, rest[:length-1]), rest[length:]
	}
	return all
}

// checkScanner compares a Scanner with the row rules applied to one record at a time,
// in the layout that it chooses and in that of a header.
func checkScanner(t rapid.TB, options Options, text string) {
	options.Tolerance.Skip = true
	for _, head := range []string{text, "time,phone,x,down,up,y,\n"} {
		layout, err := ChooseLayout(&options, Source{}, strings.NewReader(head))
		if err != nil {
			continue
		}
		var want, got []string
		var wantBlank int64
		r := newRowReader(&options)
		r.layout = layout
		for _, line := range records(text, layout.separator) {
			isLeftOut := r.isLeftOut(line)
			if verdict, _ := r.read(line); verdict == used && !isLeftOut {
				want = append(want, describe(r, line))
			} else if verdict == blank {
				wantBlank++
			}
		}
		counts, err := NewScanner(&options, func(b *tally.Batch) error {
			got = append(got, describeBatch(b)...)
			return nil
		}).Read(Source{Layout: layout}, strings.NewReader(text))
		if err != nil && strings.Contains(err.Error(), "the header ") {
			continue
		}
		if diff := cmp.Diff(want, got); diff != "" || err != nil || counts.Blank != wantBlank {
			t.Fatalf("%+v in %+v: error %v, %v, want %d blank (-rules +scanner):\n%s", options, layout, err, counts, wantBlank, diff)
		}
	}
}

func TestScannerFollowsTheRules(t *testing.T) {
	odd := rapid.SampledFrom([]string{"", " ", "\ufeff", "8613700001033", "008613700001033", "123456", "~@AAAA", "a b", " 5", "5 ", "5.0", `"5"`, `"a,b"`,
		";", "\t", ",", "1:", "1/", "123456789", "1234567890123456", "12345678901234567", "299", "0200", "80000001", "138-0000-1931", "200", "826",
		"2024-03-01 08:00", "01700000000", "a\x01b", "013700001033", "#Version:", "#5", "0.5", "1.25", "1.255", "5.", ".5", "1.2.3", "9.223372036854775808",
		`"`, `""`, `" "`, `a"b`, `"a""b"`, ` "5" `, `"5"5`, "\ufeff\"a,b\"", "\ufffd", "'5", "+447700900123", "1064800001234", "13800000001", "|"})
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		separators := rapid.SampledFrom([]string{"\t", ",", ";", " ", "  ", "|", "||", ", "})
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
		for _, options := range optionSets {
			checkScanner(t, options, text.String())
		}
	})
}

func FuzzRows(f *testing.F) {
	for i, separator := range []string{"\t", ",", " ", ";", "|"} {
		f.Add(uint8(i), strings.ReplaceAll(full("13700001033", "5")+"\r\n1\t+8613700001033\t\"5\"\t7\t200\n", "\t", separator))
	}
	f.Fuzz(func(t *testing.T, options uint8, text string) {
		checkScanner(t, optionSets[int(options)%len(optionSets)], text)
	})
}
