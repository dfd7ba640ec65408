package period

import (
	"bytes"
	"strings"
	"time"
)

// cursor reads a time from left to right. A method that returns false may have consumed some text.
type cursor struct{ rest []byte }

func (c *cursor) done() bool { return len(c.rest) == 0 }

// skip consumes word, if it comes next.
func (c *cursor) skip(word string) bool {
	found := len(c.rest) >= len(word) && string(c.rest[:len(word)]) == word
	if found {
		c.rest = c.rest[len(word):]
	}
	return found
}

// skipOneOf consumes the next byte, if it is among choices.
func (c *cursor) skipOneOf(choices string) bool {
	found := !c.done() && strings.IndexByte(choices, c.rest[0]) >= 0
	if found {
		c.rest = c.rest[1:]
	}
	return found
}

// month reads an English month, in full or by its first three letters. It consumes nothing if there is none.
func (c *cursor) month(number *int) bool {
	for month := time.January; month <= time.December; month++ {
		for _, name := range [...]string{month.String(), month.String()[:3]} {
			if len(c.rest) >= len(name) && bytes.EqualFold(c.rest[:len(name)], []byte(name)) {
				c.rest, *number = c.rest[len(name):], int(month)
				return true
			}
		}
	}
	return false
}

// number consumes a run of digits, which may be empty.
func (c *cursor) number() (value, digits int) {
	for digits < len(c.rest) && c.rest[digits]-'0' <= 9 {
		value = 10*value + int(c.rest[digits]-'0')
		digits++
	}
	c.rest = c.rest[digits:]
	return value, digits
}

// small reads a number of one or two digits.
func (c *cursor) small(value *int) bool {
	n, digits := c.number()
	*value = n
	return digits == 1 || digits == 2
}

// skipFraction consumes the fraction of a second, if there is one.
func (c *cursor) skipFraction() bool {
	if !c.skip(".") && !c.skip(",") {
		return true
	}
	_, digits := c.number()
	return digits > 0
}

// timeOfDay reads all that follows a date, which may be nothing.
func (c *cursor) timeOfDay(t *dateTime) bool {
	return c.done() || c.skipOneOf(" T:") && c.clock(t) && c.offset(t) && c.done()
}

// clock reads 08, 8:00, 08:00:00.000 or 8:00 PM.
func (c *cursor) clock(t *dateTime) bool {
	t.hasHour = true
	ok := c.small(&t.hour)
	if ok && c.skip(":") {
		ok = c.small(&t.minute)
	}
	if ok && c.skip(":") {
		ok = c.small(&t.second) && c.skipFraction()
	}
	switch {
	case t.hour > 12:
	case c.skip(" AM"):
		t.hour %= 12
	case c.skip(" PM"):
		t.hour = t.hour%12 + 12
	}
	return ok
}

// offset reads Z, UTC, GMT, +08, +0800 or +08:00, if any text is left.
func (c *cursor) offset(t *dateTime) bool {
	if c.done() {
		return true
	}
	t.hasOffset = true
	c.skip(" ")
	if c.skip("Z") || c.skip("UTC") || c.skip("GMT") {
		return true
	}
	sign := 1
	if c.skip("-") {
		sign = -1
	} else if !c.skip("+") {
		return false
	}
	hours, digits := c.number()
	minutes, ok := 0, digits == 2 || digits == 4
	if digits == 4 {
		hours, minutes = hours/100, hours%100
	} else if ok && c.skip(":") {
		ok = c.small(&minutes)
	}
	t.offset = sign * (hours*secondsPerHour + minutes*60)
	return ok && hours < 24 && minutes < 60
}
