package routing

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"keyroute/internal/engine/input"
	"keyroute/internal/routing/route"
	"keyroute/internal/routing/rules"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// PhoneReader returns the phone number in a line of a log, or nil for a blank line or a heading.
type PhoneReader func(line []byte) (phone []byte, isBad bool)

// Balance writes rules that cut the keys of a sample into so many even ranges.
// A part file has a line for each key, so each distinct key weighs the same.
func Balance(ctx context.Context, paths []string, reducers int, phoneOf PhoneReader, stdout io.Writer) error {
	keys := newCensus()
	defer keys.close()
	err := input.ReadAll(ctx, paths, func(text *input.Text) error { return readSample(text.Path, text, phoneOf, keys) })
	if err != nil {
		return err
	}
	distinct := 0
	if err := keys.each(ctx, func([]byte, uint64) { distinct++ }); err != nil {
		return err
	}
	if distinct < reducers {
		return fmt.Errorf("the sample has %d phone numbers, too few for %d reducers: give a larger one", distinct, reducers)
	}
	var bounds []string
	var previous []byte
	seen := 0
	err = keys.each(ctx, func(key []byte, _ uint64) {
		if seen == (len(bounds)+1)*distinct/reducers {
			n := 1 // the shortest prefix that tells the two keys apart
			for bytes.HasPrefix(previous, key[:n]) {
				n++
			}
			bounds = append(bounds, string(key[:n]))
		}
		previous, seen = append(previous[:0], key...), seen+1
	})
	if err != nil {
		return err
	}
	return rules.WriteRanges(stdout, bounds)
}

// readSample takes the phone number of each row of a log, or of each line that mapper or reducer wrote.
func readSample(name string, text io.Reader, phoneOf PhoneReader, keys *census) error {
	number := 0
	return lines.Each(text, func(block []byte) error {
		for line := range lines.All(block) {
			number++
			key, isBad := phoneOf(line)
			if isBad {
				if key = firstPhone(line); key == nil {
					return fmt.Errorf("%s:%d: %s is neither a row of traffic nor a line from mapper: pass the sample through mapper, with the flags that it needs", name, number, quote.Excerpt(line))
				}
			}
			if key != nil {
				if err := keys.add(key); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// firstPhone returns the key of a line that holds nothing but a phone number and sums.
func firstPhone(line []byte) []byte {
	key, sums, _ := bytes.Cut(line, []byte("\t"))
	if route.IsField(key) {
		key, sums, _ = bytes.Cut(sums, []byte("\t"))
	}
	if decimal.ParseKey(key) == 0 || len(bytes.Trim(sums, "0123456789\t")) > 0 {
		return nil
	}
	return key
}
