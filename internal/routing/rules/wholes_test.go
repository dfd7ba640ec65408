package rules

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"keyroute/internal/text/fastbytes"
)

// inLine returns a key as commands see it: with the rest of its line in its spare capacity.
func inLine(key string) []byte { return []byte(key + strings.Repeat("a", fastbytes.Short))[:len(key)] }

func TestWholeKeysAreFoundAsInAMap(t *testing.T) {
	key := rapid.StringMatching(`[a\x00\x01\x07é]{0,9}`)
	rapid.Check(t, func(t *rapid.T) {
		// Hundreds of keys make some share a slot.
		count := rapid.SampledFrom([]int{1, 20, 500}).Draw(t, "count")
		keys := rapid.SliceOfN(key, 2*count, 2*count).Draw(t, "keys")
		wholes := wholeKeys{groups: map[string]int{}}
		for group, key := range keys[:count] {
			wholes.groups[key] = group
		}
		wholes.index()
		for _, key := range keys {
			want, found := wholes.groups[key]
			if !found {
				want = noGroup
			}
			if got := wholes.find(inLine(key)); got != want {
				t.Fatalf("%q goes to %d, want %d", key, got, want)
			}
		}
	})
}

func TestRespelledKeyNoLongerMatchesAsWritten(t *testing.T) {
	rules := mustParse(t, "=+4477,british")
	if err := rules.ForPhones(); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{"004477": "british", "+4477": restName} {
		if got := rules.Groups[rules.Partition(inLine(key))].Name; got != want {
			t.Errorf("%s goes to %s, want %s", key, got, want)
		}
	}
}
