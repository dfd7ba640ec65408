package rules

import (
	"bytes"
	"fmt"

	"keyroute/internal/text/quote"
)

// The traffic job drops China's country code from a mobile number, so a rule
// such as 86138 would never match one of its keys as it stands.
var countryCodes = []string{"86", "086", "0086"}

// cutCountryCode returns the mobile prefix that follows a country code, or nil.
func cutCountryCode(prefix []byte) []byte {
	for _, code := range countryCodes {
		if len(prefix) >= len(code) && string(prefix[:len(code)]) == code && startsAsMobile(prefix[len(code):]) {
			return prefix[len(code):]
		}
	}
	return nil
}

// startsAsMobile reports whether digits start with 13 to 19, or with the IoT range 1064.
func startsAsMobile(digits []byte) bool {
	return len(digits) >= 2 && digits[0] == '1' && digits[1] >= '3' && digits[1] <= '9' || bytes.HasPrefix(digits, []byte("1064"))
}

// ForPhones prepares the rules for keys that are phone numbers without a country
// code. 86138 then matches 138 too. A rule that holds text is an error.
func (r *Rules) ForPhones() error {
	if text := r.firstText; text.line > 0 {
		return fmt.Errorf("%s:%d: %s is not a prefix of a phone number: write digits, or * for the rest; for keys of text, pass --key-type text",
			r.name, text.line, quote.Excerpt([]byte(text.pattern)))
	}
	for _, coded := range r.withCountryCode {
		national := cutCountryCode([]byte(coded.pattern))
		earlier := r.digits.insert(national, coded.group)
		if earlier == noGroup {
			continue
		}
		if err := r.checkSameGroup(string(national), earlier, coded.group); err != nil {
			return fmt.Errorf("%s:%d: without its country code, %w", r.name, coded.line, err)
		}
	}
	r.digits.index()
	r.Notes = nil // they all ask whether some text was a rule, and here none can be
	return nil
}

// CountryCodeCheck is for keys that may or may not be phone numbers, where 86138
// means just what it says. It finds rules with a country code that met only keys without one.
type CountryCodeCheck struct {
	rules        *Rules
	national     digitTrie // its groups are indexes into rules.withCountryCode
	sawCodedKey  bool
	missedKey    string
	missedByRule rule
}

// NewCountryCodeCheck returns nil, which finds nothing, if there is no rule with a country code.
func (r *Rules) NewCountryCodeCheck() *CountryCodeCheck {
	if r == nil || len(r.withCountryCode) == 0 {
		return nil
	}
	c := &CountryCodeCheck{rules: r, national: digitTrie{nodes: make([]node, 1)}}
	for i, coded := range r.withCountryCode {
		c.national.insert(cutCountryCode([]byte(coded.pattern)), i)
	}
	c.national.index()
	return c
}

// Add looks at a key.
func (c *CountryCodeCheck) Add(key []byte) {
	if c != nil {
		c.add(key)
	}
}

func (c *CountryCodeCheck) add(key []byte) {
	const mobileDigits = 11
	c.sawCodedKey = c.sawCodedKey || cutCountryCode(key) != nil
	if c.missedKey != "" || len(key) != mobileDigits || countDigits(key) != mobileDigits {
		return
	}
	if i := c.national.find(key); i != noGroup && c.rules.Unmatched(key) {
		c.missedKey = string(key)
		c.missedByRule = c.rules.withCountryCode[i]
	}
}

// Err gives the verdict on all keys so far.
func (c *CountryCodeCheck) Err() error {
	if c == nil || c.sawCodedKey || c.missedKey == "" {
		return nil
	}
	missed := c.missedByRule
	return fmt.Errorf("%s:%d: %s has a country code, but the keys have none, so %s matches no rule: write %s",
		c.rules.name, missed.line, missed.pattern, c.missedKey, cutCountryCode([]byte(missed.pattern)))
}
