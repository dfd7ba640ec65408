package keyfield

import (
	"bytes"
	"math/big"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestParse(t *testing.T) {
	for options, want := range map[string][]Range{
		"":                   nil,
		"-rn":                {{1, 1, 0, 0, false, false}},
		"-nr":                {{1, 1, 0, 0, true, true}},
		"-r -k 2.3n,4.5 -k1": {{2, 3, 4, 5, true, false}, {1, 1, 0, 0, false, true}},
	} {
		spec, err := Parse(options, "\t")
		if diff := cmp.Diff(want, spec.Ranges); diff != "" || err != nil {
			t.Errorf("%q: %v (-want +got):\n%s", options, err, diff)
		}
	}
	for _, options := range []string{"-kx", "-k0", "-k1.0", "-k1,", "-k1,2x", "-k1.2.3"} {
		if _, err := Parse(options, "\t"); err == nil {
			t.Errorf("%q was accepted", options)
		}
	}
}

func compare(spec Spec, a, b string) int {
	return bytes.Compare(spec.AppendSortKey(nil, []byte(a)), spec.AppendSortKey(nil, []byte(b)))
}

func TestNumbersSortByValueAndThenByTheNextRange(t *testing.T) {
	number := rapid.StringMatching(`-?(0|[1-9][0-9]{0,2}|[1-9]0{253,257})(\.[0-9]{1,3})?`)
	word := rapid.StringMatching("[\x00-\x02a]{1,3}")
	spec, _ := Parse("-k1,1nr -k2,2", "\t")
	rapid.Check(t, func(t *rapid.T) {
		a, b, c, d := number.Draw(t, "a"), number.Draw(t, "b"), word.Draw(t, "c"), word.Draw(t, "d")
		if rapid.Bool().Draw(t, "tie") {
			b = strings.Split(a, ".")[0] + ".0"
		}
		x, _ := new(big.Rat).SetString(a)
		y, _ := new(big.Rat).SetString(b)
		want := y.Cmp(x)
		if want == 0 {
			want = strings.Compare(c, d)
		}
		if got := compare(spec, a+"\t"+c, b+"\t"+d); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}

func FuzzSortKeysAreNeverPrefixes(f *testing.F) {
	f.Add("-k2.2,3nr -k1", "::", "a::-1.50::b", "a::-1.5\x7f")
	f.Fuzz(func(t *testing.T, options, separator, a, b string) {
		spec, err := Parse(options, separator)
		if err != nil || separator == "" {
			return
		}
		if x, y := spec.AppendSortKey(nil, []byte(a)), spec.AppendSortKey(nil, []byte(b)); len(x) < len(y) && bytes.HasPrefix(y, x) {
			t.Errorf("%q is a prefix of %q", x, y)
		}
	})
}
