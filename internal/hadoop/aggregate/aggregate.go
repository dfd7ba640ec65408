// Package aggregate is Streaming's built-in reducer, -reducer aggregate.
// A key is Type:name, and the type says what to do with its values.
package aggregate

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"keyroute/internal/hadoop/partition"
	"keyroute/internal/text/quote"
)

// Aggregator folds the values of one key.
type Aggregator struct {
	Name   []byte
	Add    func(value []byte) error
	Report func() string
}

const types = "LongValueSum, LongValueMax, LongValueMin, DoubleValueSum, StringValueMax, StringValueMin, UniqValueCount or ValueHistogram"

// New returns the Aggregator for a key.
func New(key []byte) (*Aggregator, error) {
	kind, name, found := bytes.Cut(key, []byte(":"))
	a := &Aggregator{Name: []byte(javaText(name))}
	switch strings.ToLower(string(kind)) {
	case "longvaluesum":
		a.foldLongs(0, func(x, y int64) int64 { return x + y })
	case "longvaluemax":
		a.foldLongs(math.MinInt64, func(x, y int64) int64 { return max(x, y) })
	case "longvaluemin":
		a.foldLongs(math.MaxInt64, func(x, y int64) int64 { return min(x, y) })
	case "doublevaluesum":
		a.sumDoubles()
	case "stringvaluemax":
		a.pickString(+1)
	case "stringvaluemin":
		a.pickString(-1)
	case "uniqvaluecount":
		a.countDistinct()
	case "valuehistogram":
		a.histogram()
	}
	if a.Add == nil || !found {
		return nil, fmt.Errorf("key %s must start with a type and a colon: %s", quote.Excerpt(key), types)
	}
	return a, nil
}

func javaText(text []byte) string { return string(partition.Recode(text)) }

func parseLong(text []byte) (int64, error) {
	n, err := strconv.ParseInt(string(text), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("value %s is not a whole number in 64 bits", quote.Excerpt(text))
	}
	return n, nil
}

func (a *Aggregator) foldLongs(result int64, fold func(x, y int64) int64) {
	a.Add = func(value []byte) error {
		n, err := parseLong(value)
		result = fold(result, n)
		return err
	}
	a.Report = func() string { return strconv.FormatInt(result, 10) }
}

func (a *Aggregator) sumDoubles() {
	sum := 0.0
	a.Add = func(value []byte) error {
		x, ok := parseDouble(string(value))
		if sum += x; !ok {
			return fmt.Errorf("value %s is not a number", quote.Excerpt(value))
		}
		return nil
	}
	a.Report = func() string { return formatDouble(sum) }
}

func (a *Aggregator) pickString(wanted int) {
	var best []uint16
	var text string
	first := true
	a.Add = func(value []byte) error {
		if units := partition.JavaString(value); first || slices.Compare(units, best) == wanted {
			best, text, first = units, javaText(value), false
		}
		return nil
	}
	a.Report = func() string { return text }
}

func (a *Aggregator) countDistinct() {
	seen := map[string]struct{}{}
	a.Add = func(value []byte) error {
		seen[javaText(value)] = struct{}{}
		return nil
	}
	a.Report = func() string { return strconv.Itoa(len(seen)) }
}

func (a *Aggregator) histogram() {
	weights := map[string]int64{}
	a.Add = func(value []byte) (err error) {
		weight := int64(1)
		if tab := bytes.LastIndexByte(value, '\t'); tab >= 0 {
			weight, err = parseLong(value[tab+1:])
			value = value[:tab]
		}
		weights[javaText(value)] += weight
		return err
	}
	a.Report = func() string {
		totals := slices.Sorted(maps.Values(weights))
		n, sum, squares := len(totals), int64(0), 0.0
		for _, total := range totals {
			sum += total
		}
		mean := float64(sum) / float64(n)
		for _, total := range totals {
			// The conversion forbids a fused multiply-add, which Java does not use.
			squares += float64((float64(total) - mean) * (float64(total) - mean))
		}
		return fmt.Sprintf("%d\t%d\t%d\t%d\t%s\t%s", n, totals[0], totals[n/2], totals[n-1], formatDouble(mean), formatDouble(math.Sqrt(squares/float64(n))))
	}
}
