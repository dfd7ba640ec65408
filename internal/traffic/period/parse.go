package period

import (
	"bytes"
	"time"
)

// Parse returns the period of a time. A time that has no offset is taken as written,
// and so is one with an offset if the Clock has no zone. It allocates nothing.
func (c *Clock) Parse(cell []byte) (Period, error) {
	text := cursor{cell}
	first, digits := text.number()
	if digits == 4 {
		return c.parseYearFirst(first, text)
	}
	if digits > 0 && digits <= 14 && text.skipFraction() && text.done() {
		return c.OfNumber(uint64(first))
	}
	return c.parseNamedMonth(cursor{bytes.Trim(cell, "[]")})
}

// OfNumber is Parse for a time that is all digits. Its length says what it is.
func (c *Clock) OfNumber(n uint64) (Period, error) {
	switch {
	case n >= 1e12 && n < 1e13:
		return c.ofEpoch(n / 1000)
	case n >= 1e8 && n < 1e10:
		return c.ofEpoch(n)
	case n >= 1e13 && n < 1e14:
		return c.ofCompact(n/1e6, n%1e6, true)
	case n >= 1970e8 && n < 2200e8:
		return c.ofCompact(n/1e4, n%1e4*100, true)
	case n >= 1e11 && n < 1e12:
		return c.ofEpoch(n / 1000)
	case n >= 1e7 && n < 1e8:
		return c.ofCompact(n, 0, false)
	}
	return 0, errNotATime
}

// IsCompactHour reports whether a cell reads as 2024030108, which is also an epoch time in 2034.
func IsCompactHour(cell []byte) bool {
	_, err := time.Parse("2006010215", string(cell))
	return err == nil && len(cell) == len("2006010215") && bytes.HasPrefix(cell, []byte("20"))
}

func (c *Clock) ofEpoch(seconds uint64) (Period, error) {
	if c.zone == nil {
		return 0, ErrNoZone
	}
	return c.ofInstant(int64(seconds)), nil
}

// ofCompact reads the digits yyyymmdd and hhmmss.
func (c *Clock) ofCompact(date, clock uint64, hasHour bool) (Period, error) {
	return c.ofDateTime(&dateTime{
		year: int(date / 1e4), month: int(date / 100 % 100), day: int(date % 100),
		hour: int(clock / 1e4), minute: int(clock / 100 % 100), second: int(clock % 100), hasHour: hasHour,
	})
}

// dateTime is a time as it was written.
type dateTime struct {
	year, month, day     int
	hour, minute, second int
	offset               int // seconds ahead of UTC
	hasHour, hasOffset   bool
}

func (c *Clock) ofDateTime(t *dateTime) (Period, error) {
	switch {
	case t.month < 1 || t.month > 12 || t.day < 1 || t.day > daysIn(t.year, t.month),
		t.hour > 23 || t.minute > 59 || t.second > 60:
		return 0, errNotATime
	case t.year < firstYear || t.year > lastYear:
		return 0, errOutOfTime
	case !t.hasHour && c.unit == Hour:
		return 0, errNoHour
	}
	// No zone's offset has seconds, so they cannot change the hour.
	seconds := time.Date(t.year, time.Month(t.month), t.day, t.hour, t.minute, 0, 0, time.UTC).Unix()
	if t.hasOffset && c.zone != nil {
		return c.ofInstant(seconds - int64(t.offset)), nil
	}
	return c.ofLocal(seconds), nil
}

func daysIn(year, month int) int {
	if isLeap := year%4 == 0 && (year%100 != 0 || year%400 == 0); month == 2 && isLeap {
		return 29
	}
	return [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
}

// parseYearFirst reads the rest of 2024-03-01T08:00:00.000+08:00, 2024/3/1 8:00 AM and the like.
func (c *Clock) parseYearFirst(year int, text cursor) (Period, error) {
	t := dateTime{year: year}
	ok := (text.skipOneOf("-/.") || text.skip("年")) && text.small(&t.month) &&
		(text.skipOneOf("-/.") || text.skip("月")) && text.small(&t.day)
	text.skip("日")
	if !ok || !text.timeOfDay(&t) {
		return 0, errNotATime
	}
	return c.ofDateTime(&t)
}

// parseNamedMonth reads 1 Mar 2024 08:00, 01/Mar/2024:08:00:00 +0800, Fri, 01 Mar 2024 and March 1, 2024.
func (c *Clock) parseNamedMonth(text cursor) (Period, error) {
	var t dateTime
	if len(text.rest) > len("Fri, ") && string(text.rest[3:5]) == ", " {
		text.rest = text.rest[len("Fri, "):]
	}
	var ok bool
	if text.month(&t.month) {
		ok = text.skip(" ") && text.small(&t.day)
		text.skip(",")
	} else if text.small(&t.day) && text.skipOneOf(" -/.") {
		if _, digits := text.number(); digits > 0 {
			return 0, errDayOrder
		}
		ok = text.month(&t.month)
	}
	if !ok || !text.skipOneOf(" -/") {
		return 0, errNotATime
	}
	t.year, _ = text.number()
	if !text.timeOfDay(&t) {
		return 0, errNotATime
	}
	return c.ofDateTime(&t)
}
