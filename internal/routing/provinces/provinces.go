// Package provinces makes a rules file from libphonenumber's geocoding data.
// Only the partitioner command imports it, because that data is large.
package provinces

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/nyaruka/phonenumbers"
)

// The data places a mobile number by its first seven digits.
const firstPrefix, lastPrefix = 1_300_000, 1_999_999

// Write writes a rule for every mobile prefix whose province is known. Provinces are in order of name.
func Write(stdout io.Writer) error {
	prefixes := map[string][]uint64{}
	china := int32(86)
	for prefix := uint64(firstPrefix); prefix <= lastPrefix; prefix++ {
		place, err := phonenumbers.GetGeocodingForNumber(&phonenumbers.PhoneNumber{CountryCode: &china, NationalNumber: new(prefix * 10_000)}, "en")
		if err != nil {
			return err
		}
		// A place is "city, province", or a city that is its own province, or just the country.
		if province := strings.TrimSpace(place[strings.LastIndex(place, ",")+1:]); province != "" && province != "China" {
			prefixes[province] = append(prefixes[province], prefix)
		}
	}
	out := bufio.NewWriter(stdout)
	fmt.Fprintln(out, "# Where China's mobile numbers were issued. Data: libphonenumber, Copyright The Libphonenumber Authors, Apache License 2.0.")
	for _, province := range slices.Sorted(maps.Keys(prefixes)) {
		for _, prefix := range prefixes[province] {
			fmt.Fprintf(out, "%d\t%s\n", prefix, province)
		}
	}
	fmt.Fprintln(out, "*\tother")
	return out.Flush()
}
