package rules

import (
	"bytes"
	"cmp"
	"fmt"
	"sync/atomic"

	"keyroute/internal/text/decimal"
	"keyroute/internal/text/phone"
	"keyroute/internal/text/quote"
)

// Whether a rule means what its author thought can depend on the keys. A partitioner returns
// no error, so Partition only notes the first key that shows a mistake, and Err reports it.
type keyCheck struct {
	mistake atomic.Pointer[error]

	// asPhones is the same rules after ForPhones. It is set if nothing says which reading the keys need.
	asPhones     *Rules
	otherReading atomic.Pointer[error]
	sawRawKey    atomic.Bool // a key that the traffic job would not have written
}

// Err reports a mistake that the keys so far have shown. The rules may be nil.
func (r *Rules) Err() error {
	if r == nil {
		return nil
	}
	err := r.mistake.Load()
	if !r.sawRawKey.Load() {
		err = cmp.Or(err, r.otherReading.Load())
	}
	return *cmp.Or(err, new(error))
}

// CompareWithPhones is for keys that may come from the traffic job. If they all could, and
// that job would send one elsewhere, Err says so.
func (r *Rules) CompareWithPhones() {
	if r.text == nil {
		return
	}
	if asPhones, err := parse(r.name, r.text); err == nil && asPhones.ForPhones() == nil {
		r.asPhones, r.checksKeys = asPhones, true
	}
}

func (r *Rules) checkKey(key []byte, group int) {
	number := decimal.ParseKey(key)
	if !phone.IsNormal(number) && phone.Parse(key) == 0 {
		r.checkBarePrefix(key)
	}
	switch {
	case r.asPhones == nil || r.sawRawKey.Load():
	case number == 0 || phone.Parse(key) != number:
		r.sawRawKey.Store(true)
	case r.otherReading.Load() == nil && r.asPhones.Partition(key) != group:
		r.otherReading.Store(new(fmt.Errorf("%s: as written, the rules put %s in %q, but the traffic job puts it in %q: say which with --key-type text or --key-type phone",
			r.name, key, r.Groups[group].Name, r.Groups[r.asPhones.Partition(key)].Name)))
	}
}

// checkBarePrefix notes a key that is no phone number, and that a rule of bare digits takes by its start.
func (r *Rules) checkBarePrefix(key []byte) {
	digits := key[:countDigits(key)]
	// A whole line may be the key, and so may the parts of a compound key with byte 1 between them.
	startsWithPhone := phone.IsMobile(decimal.ParseKey(digits)) || bytes.HasPrefix(key[len(digits):], []byte{1}) && phone.Parse(digits) != 0
	if !r.hasBareDigits || r.digits.find(key) == noGroup || startsWithPhone {
		return
	}
	prefix := key[:r.digits.longest(digits)]
	_, isWhole := r.wholes.groups[string(key)]
	if len(prefix) == len(key) || isWhole || r.prefixes.find(key) != noGroup || r.starred[string(prefix)] || r.mistake.Load() != nil {
		return
	}
	r.mistake.Store(new(fmt.Errorf("%s: the rule %s is a prefix of phone numbers, but would take the key %s: write %[2]s* for all keys that start so, or =%[2]s for that one",
		r.name, prefix, quote.Excerpt(key))))
}
