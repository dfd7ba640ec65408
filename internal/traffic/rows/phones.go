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

// PhoneReader returns a function that is given the lines of a log in order. It returns each row's
// phone number, which lasts until its next call. For a blank line or a heading that is nil.
func PhoneReader() func(line []byte) (phone []byte, isBad bool) {
	r := newRowReader(&Options{})
	r.layout = r.headerless()
	var buffer [16]byte
	return func(line []byte) ([]byte, bool) {
		switch verdict, _ := r.read(line); {
		case verdict == used:
			return r.row.phone.Text(&buffer), false
		case verdict == bad && (holdsMobile(line) || r.mayBeBadRow()):
			return nil, true
		}
		h := r.parseHeader(Place{}, line)
		if !h.isKnown(r.Options, nil) {
			return nil, false
		}
		layout, err := r.under(h)
		if err == nil {
			r.layout = layout
		}
		return nil, err != nil
	}
}
