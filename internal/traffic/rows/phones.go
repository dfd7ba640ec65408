package rows

import (
	"io"

	"keyroute/internal/engine/tally"
)

// ReadPhones reads a log without flags. It calls use with batches whose Digits are the phone numbers.
func ReadPhones(file string, text io.Reader, use func(*tally.Batch) error) error {
	counts, err := NewScanner(&Options{}, use).Read(Source{Place: Place{File: file}}, text)
	if err != nil {
		return err
	}
	return counts.CheckUsable(file)
}
