package rules

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keyroute/internal/text/phone"
	"keyroute/internal/text/quote"
)

// The traffic job gives each phone number one spelling. It drops blanks, dashes and brackets,
// writes + as 00, and drops China's country code or a trunk zero from before a mobile number.
// A rule in any other spelling would never match, so this file does the same to the rules.
//
// A prefix is not a whole number, though. 0151 starts 015112345678, which loses its zero, and
// also Liverpool's 01511234567, which keeps it. So a rule stays as it is, and gains a shorter
// form. Where that form is a guess, it takes only keys that no other rule matches.

var punctuation = strings.NewReplacer(" ", "", "-", "", "(", "", ")", "")

// spelledDigits returns the digits of a number or prefix such as +44 77, and whether text is one.
func spelledDigits(text string) (digits string, ok bool) {
	digits = punctuation.Replace(text)
	if international, found := strings.CutPrefix(digits, "+"); found {
		digits = "00" + strings.TrimPrefix(international, "00")
	}
	return digits, isDigits(digits)
}

// guessedForms returns what a prefix may have become in the keys, beyond what phone.CutCountryCode is sure of.
func guessedForms(prefix []byte) []string {
	if prefix[0] == '0' && phone.StartsAsMobile(prefix[1:]) {
		return []string{string(prefix[1:])}
	}
	if code := bytes.TrimSuffix(prefix, []byte("1")); slices.Contains(phone.CountryCodes, string(code)) {
		return phone.MobileStarts
	}
	return nil
}

// notePhoneForms keeps a prefix of digits for ForPhones, if keys may have lost its start.
func (r *Rules) notePhoneForms(prefix []byte, group, line int) {
	if phone.CutCountryCode(prefix) != nil {
		r.withCountryCode = append(r.withCountryCode, rule{line, string(prefix), group})
	}
	for _, form := range guessedForms(prefix) {
		r.guesses = append(r.guesses, rule{line, form, group})
	}
}

// ForPhones prepares the rules for the keys of the traffic job. +4477 then matches
// 004477, and 86138 matches 138 too. A rule that holds other text is an error.
func (r *Rules) ForPhones() error {
	if r.Order != nil {
		return fmt.Errorf("%s:1: the traffic job sorts by bytes: run balance without --sort", r.name)
	}
	if text := r.firstText; text.line > 0 {
		return fmt.Errorf("%s:%d: %s is not a prefix of a phone number: write digits, or * for the rest, or # before a header; for keys of text, pass --key-type text",
			r.name, text.line, quote.Excerpt([]byte(text.pattern)))
	}
	for _, spelled := range r.spelled {
		if err := r.respell(spelled); err != nil {
			return fmt.Errorf("%s:%d: as digits, %w", r.name, spelled.line, err)
		}
	}
	r.prefixes = textPrefixes{} // they are all digits now
	for _, coded := range r.withCountryCode {
		if err := r.addForm(phone.CutCountryCode([]byte(coded.pattern)), coded.group); err != nil {
			return fmt.Errorf("%s:%d: without its country code, %w", r.name, coded.line, err)
		}
	}
	r.digits.index()
	r.wholes.index()
	r.guessWholeNumbers()
	r.guessPrefixes()
	r.checksKeys = false
	r.Notes = nil // they all ask whether some text was a rule, and here none can be
	return nil
}

// respell replaces a rule such as +4477 by its digits. Like digits, it is a prefix unless it has =.
func (r *Rules) respell(spelled rule) error {
	kind, text := readPattern(spelled.pattern)
	digits, _ := spelledDigits(text)
	delete(r.wholes.groups, text)
	if kind != wholeKey {
		r.notePhoneForms([]byte(digits), spelled.group, spelled.line)
		return r.addForm([]byte(digits), spelled.group)
	}
	if national, found := nationalNumber(digits); found {
		digits = national
	}
	if earlier, found := r.wholes.groups[digits]; found {
		return r.checkSameGroup(digits, earlier, spelled.group)
	}
	r.wholes.groups[digits] = spelled.group
	return nil
}

// addForm adds another form of a prefix, which must not contradict a rule.
func (r *Rules) addForm(prefix []byte, group int) error {
	if earlier := r.digits.insert(prefix, group); earlier != noGroup {
		return r.checkSameGroup(string(prefix), earlier, group)
	}
	return nil
}

// guessWholeNumbers lets a rule such as =015112345678 match its number, unless another rule does.
func (r *Rules) guessWholeNumbers() {
	for _, key := range slices.Sorted(maps.Keys(r.wholes.groups)) {
		if national, found := nationalNumber(key); found && r.Unmatched([]byte(national)) {
			r.wholes.groups[national] = r.wholes.groups[key]
		}
	}
}

// guessPrefixes adds the guessed forms that take no key from another rule.
func (r *Rules) guessPrefixes() {
	if r.restIsFirstRange { // ranges cover every key
		return
	}
	// All are tested before any is added, so that the longest wins among them too.
	free := slices.DeleteFunc(r.guesses, func(guess rule) bool { return r.digits.find([]byte(guess.pattern)) != noGroup })
	for _, guess := range free {
		r.digits.insert([]byte(guess.pattern), guess.group)
	}
	r.digits.index()
}

// nationalNumber returns a whole number as the traffic job spells it, and whether that is shorter.
func nationalNumber(number string) (national string, found bool) {
	national = string(phone.Parse([]byte(number)).Text(new([16]byte)))
	return national, national != "" && len(national) < len(number)
}
