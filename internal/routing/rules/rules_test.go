package rules

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"keyroute/internal/hadoop/partition"
)

func TestCarrier(t *testing.T) {
	rules, err := Load("carrier")
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{
		"13480000000": "mobile", "13490000000": "telecom", "17030000000": "mobile", "17040000000": "unicom", "17405000000": "telecom",
		"17406000000": "other", "19200000000": "broadnet", "19600000000": "unicom", "134": "other", "": "other", "x138": "other",
	} {
		if got := rules.Groups[rules.Partition([]byte(key))].Name; got != want {
			t.Errorf("%s is in %s, want %s", key, got, want)
		}
	}
}

func TestRulesAsPeopleSaveThem(t *testing.T) {
	want := []Group{{"北京", 2}, {"Inner Mongolia", 1}, {"other", 0}}
	for _, text := range []string{
		"\"138\"\t\"北京\"\n139\tInner Mongolia\n1390\t北京",
		"\ufeffprefix,province\r\n138,北京\r\n\r\n139,Inner Mongolia\r\n1390,北京\r\n138,北京\r\n",
		"Provinces 2024;;\n\"号段\";\"省\";\n\"138\";\"北京\";\n;;\n139;\"Inner Mongolia\";\n1390;北京;\n",
		"# a comment, with commas\n138   北京 # the capital, in part\n  139\tInner Mongolia\n\ufeff1390 北京\n* other",
	} {
		rules, err := Parse("f", strings.NewReader(text))
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if diff := cmp.Diff(want, rules.Groups); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestWrongRulesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "f holds no rules",
		"prefix,group\n":         "f holds no rules",
		"138,a\n138,b":           `f:2: prefix 138 is in two groups, "a" and "b"`,
		"*,a\n*,b":               "f:2: prefix * is in two groups",
		"138,a\n139,1":           "f:2: group \"1\" mixes names with partition numbers",
		"138,a\n13x,b":           `f:2: "13x" is not a prefix`,
		"l38,a\n139,b":           `f:1: "l38" is not a prefix`,
		"135-139\n130,b":         `f:1: "135-139" is not a prefix`,
		"134，a\n130,b":           `f:1: "134，a" is not a prefix`,
		"prefix,group\n１３４,a":    `f:2: "１３４" is not a prefix`,
		",a\n130,b":              `f:1: "" is not a prefix`,
		"138":                    "f:1: prefix 138 has no group",
		"138,a,b":                "f:1: 3 columns",
		"138,\"a":                "f:1: a quote is not closed",
		"138,-1":                 `f:1: partition "-1" is not a whole number`,
		"138,100000":             `f:1: partition "100000" is not a whole number`,
		"1234567890123456,a":     "f:1: prefix \"1234567890123456\" is longer",
		"138,a\nprefix,group\n":  `f:2: "prefix" is not a prefix`,
		"Beijing,1380\nTibet,13": `f:1: "Beijing" is not a prefix`,
	} {
		if _, err := Parse("f", strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

var digits = rapid.StringMatching("[0129]{1,5}")

func TestLongestPrefixWins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prefixes := rapid.SliceOfNDistinct(digits, 1, 30, rapid.ID).Draw(t, "prefixes")
		var text strings.Builder
		for i, prefix := range prefixes {
			fmt.Fprintln(&text, prefix, i)
		}
		rules, err := Parse("f", strings.NewReader(text.String()))
		if err != nil {
			t.Fatal(err)
		}
		for _, key := range rapid.SliceOf(digits).Draw(t, "keys") {
			want := len(prefixes)
			for n := range len(key) {
				if i := slices.Index(prefixes, key[:n+1]); i >= 0 {
					want = i
				}
			}
			if got := rules.Partition([]byte(key)); got != want {
				t.Fatalf("%s goes to %d, want %d", key, got, want)
			}
		}
	})
}

func TestRangesCutAtTheirBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bounds := slices.Sorted(slices.Values(rapid.SliceOfDistinct(digits, rapid.ID).Draw(t, "bounds")))
		var text bytes.Buffer
		if err := WriteRanges(&text, bounds); err != nil {
			t.Fatal(err)
		}
		rules, err := Parse("f", &text)
		if err != nil || len(rules.Groups) != len(bounds)+1 {
			t.Fatal(rules, err)
		}
		for _, key := range rapid.SliceOf(digits).Draw(t, "keys") {
			if got, want := rules.Partition([]byte(key)), sort.Search(len(bounds), func(i int) bool { return bounds[i] > key }); got != want {
				t.Fatalf("%s goes to %d, want %d", key, got, want)
			}
		}
	})
}

func FuzzRules(f *testing.F) {
	f.Add("\ufeffprefix,group\r\n138,\"a\"\r\n1380 b # c\n*\tz", "13801")
	f.Add("1;0\n12;3.0\n2;+\n", "12")
	f.Add("1,a\n2,a\n3,b\n2,a\n*,b", "3")
	f.Add("1,a\n2,b\n2,a", "2")
	f.Add("1,a\n1234567890123456,a", "1")
	f.Add("1,a\n,a", "1")
	firstDigit := regexp.MustCompile(`(?m)^\d`)
	f.Fuzz(func(t *testing.T, text, key string) {
		rules, err := Parse("f", strings.NewReader(text))
		// An indented rule means the same, but is always parsed in full.
		if !strings.HasPrefix(text, "\xff\xfe") && !strings.HasPrefix(text, "\xfe\xff") {
			want, wantErr := Parse("f", strings.NewReader(firstDigit.ReplaceAllString(text, " $0")))
			if fmt.Sprint(err) != fmt.Sprint(wantErr) || !reflect.DeepEqual(rules, want) {
				t.Errorf("got %v, %v; indented, %v, %v", rules, err, want, wantErr)
			}
		}
		if err != nil {
			return
		}
		if p := rules.Partition([]byte(key)); p < 0 || p >= len(rules.Groups) || len(rules.Groups) > partition.Max {
			t.Errorf("%q goes to %d of %d groups", key, p, len(rules.Groups))
		}
	})
}
