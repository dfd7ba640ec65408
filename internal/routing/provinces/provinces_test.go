package provinces

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/nyaruka/phonenumbers"

	"keyroute/internal/routing/rules"
)

var update = flag.Bool("update", false, "write table.gz anew from the library")

const lastPrefix = 1_999_999

// The library merges the prefixes that it knows under one shorter entry if they are all
// in one place. That entry then also catches prefixes that were issued later, elsewhere.
// Every entry of four digits is left out for that reason. So are these of five, each of
// which a public table of December 2023 contradicts for at least a tenth of its prefixes.
var wrongEntries = []uint64{
	13374, 14766, 14772, 15644, 15654, 15790, 15791, 15792, 15799, 17615, 17629, 17700, 17743,
	17833, 18044, 18411, 18422, 18428, 18430, 18446, 18448, 18461, 18480, 18516, 18528,
}

// libraryProvince returns the province of a prefix, or "" if only a catch-all entry gives one.
func libraryProvince(t *testing.T, places map[uint64]string, prefix uint64) string {
	placeOf := func(digits uint64) string {
		place, known := places[digits]
		if !known {
			var err error
			place, err = phonenumbers.GetGeocodingForNumber(&phonenumbers.PhoneNumber{CountryCode: new(int32(86)), NationalNumber: &digits}, "en")
			if err != nil {
				t.Fatal(err)
			}
			places[digits] = place
		}
		return place
	}
	place := placeOf(prefix)
	delete(places, prefix) // only the shorter ones are asked for again
	if place == placeOf(prefix/1000) || place == placeOf(prefix/100) && slices.Contains(wrongEntries, prefix/100) {
		return ""
	}
	// A place is "city, province", or a city that is its own province.
	return strings.TrimSpace(place[strings.LastIndex(place, ",")+1:])
}

func TestTableIsTheLibrarys(t *testing.T) {
	places := map[uint64]string{}
	if *update {
		writeTable(t, places)
		return
	}
	var text bytes.Buffer
	if err := Write(&text); err != nil {
		t.Fatal(err)
	}
	written, err := rules.Parse("provinces", &text)
	if err != nil || len(written.Groups) != 31+1 {
		t.Fatal(written, err)
	}
	want := map[uint64]string{1380000: "Beijing", 1391000: "Beijing", 1784000: "", 1784999: "", 1337400: ""}
	for prefix := uint64(firstPrefix); prefix <= lastPrefix; prefix += 23 {
		if _, fixed := want[prefix]; !fixed {
			want[prefix] = libraryProvince(t, places, prefix)
		}
	}
	for prefix, province := range want {
		got := written.Groups[written.Partition(fmt.Appendf(nil, "%d0000", prefix))].Name
		if got != cmp.Or(province, "other") {
			t.Fatalf("%d is in %s, want %q; after a change of the library, run this test with -update", prefix, got, province)
		}
	}
}

func writeTable(t *testing.T, places map[uint64]string) {
	var provinces []string
	for prefix := uint64(firstPrefix); prefix <= lastPrefix; prefix++ {
		provinces = append(provinces, libraryProvince(t, places, prefix))
	}
	names := slices.Compact(slices.Sorted(slices.Values(provinces))) // "" is first
	data := []byte(strings.Join(names[1:], "\t") + "\n")
	for _, province := range provinces {
		data = append(data, byte(slices.Index(names, province)))
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write(data)
	if err := errors.Join(err, packer.Close(), os.WriteFile("table.gz", packed.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
}
