package period

import (
	"bytes"
	"encoding/binary"
	"time"
)

// Parse returns the period of a time. A time that has no offset is taken as written, unless the Clock has
// a source zone. So is one with an offset if the Clock has no zone. It allocates nothing, unless it has a Format.
func (c *Clock) Parse(cell []byte) (Period, error) {
	if c.format != nil {
		return c.parseFormatted(cell)
	}
	var t dateTime
	if t.readISO(cell) {
		return c.ofDateTime(&t)
	}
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

// OfNumber is Parse for a time that is all digits, if the Clock has no Format. Its length says what it is.
func (c *Clock) OfNumber(n uint64) (Period, error) {
	switch {
	case n >= 1e12 && n < 1e13:
		return c.ofEpoch(n / 1000)
	case n >= 1e8 && n < 1e10:
		return c.ofEpoch(n)
	case n >= 1e13 && n < 1e14:
		return c.ofCompact(n/1e6, n%1e6, true)
	case n >= 1e11 && n < 1e12:
		return c.ofTwelveDigits(n)
	case n >= 1e7 && n < 1e8:
		return c.ofCompact(n, 0, false)
	}
	return 0, errNotATime
}

// ofTwelveDigits reads 202403010800, unless it may have a year of two digits and its seconds, as 200301080000 may.
func (c *Clock) ofTwelveDigits(n uint64) (Period, error) {
	century, mayBeMonth := n/1e10, n/1e8%100
	if century != 19 && century != 20 || mayBeMonth >= 1 && mayBeMonth <= 12 {
		return 0, errShortYear
	}
	return c.ofCompact(n/1e4, n%1e4*100, true)
}

// MayBeCompact reports whether ten digits that read as an epoch time after 2033 are also a date and time,
// as 2024030108 and 2403010800 are.
func MayBeCompact(cell []byte) bool {
	fits := func(layout string) bool {
		_, err := time.Parse(layout, string(cell))
		return err == nil
	}
	return len(cell) == 10 && cell[0] >= '2' && (cell[0] == '2' && cell[1] == '0' && fits("2006010215") || fits("0601021504"))
}

func (c *Clock) ofEpoch(seconds uint64) (Period, error) {
	if c.zone.location == nil {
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
	seconds := daysSinceEpoch(t.year, t.month, t.day)*hoursPerDay*secondsPerHour + int64(t.hour*secondsPerHour+t.minute*60)
	switch {
	case t.hasOffset && c.zone.location != nil:
		return c.ofInstant(seconds - int64(t.offset)), nil
	case c.source.location == nil:
		return c.ofLocal(seconds), nil
	case !t.hasHour:
		return 0, ErrNoHourToMove
	}
	return c.ofInstant(c.source.instantOf(seconds)), nil
}

// daysSinceEpoch counts years from March, so that a leap day comes last. time.Date would double the cost of a time.
func daysSinceEpoch(year, month, day int) int64 {
	const epoch = 719_468 // days from March of the year 0
	y, m := uint(year), uint(month)
	if m < 3 {
		y, m = y-1, m+12
	}
	return int64(365*y+y/4-y/100+y/400+(153*(m-3)+2)/5) + int64(day-1) - epoch
}

func daysIn(year, month int) int {
	if month == 2 && year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
}

// readISO reads the commonest spelling, 2024-03-01 08:00:00, a word at a time, and then any fraction and offset.
func (t *dateTime) readISO(cell []byte) bool {
	if len(cell) < len(time.DateTime) || cell[10] != ' ' && cell[10] != 'T' {
		return false
	}
	// Less its pattern, a word has a digit's value in each byte, and zero for each mark.
	date := binary.LittleEndian.Uint64(cell) ^ binary.LittleEndian.Uint64([]byte("0000-00-"))
	day := uint64(binary.LittleEndian.Uint16(cell[8:])) ^ uint64(binary.LittleEndian.Uint16([]byte("00")))
	clock := binary.LittleEndian.Uint64(cell[11:]) ^ binary.LittleEndian.Uint64([]byte("00:00:00"))
	const dateLimits, clockLimits, topBits = 0x7f76767f76767676, 0x76767f76767f7676, 0x8080808080808080
	if (date|(date+dateLimits)|day|(day+0x7676)|clock|(clock+clockLimits))&topBits != 0 {
		return false
	}
	pair := func(w uint64, at int) int { return int(w>>(8*at)&15*10 + w>>(8*at+8)&15) }
	t.year, t.month, t.day = 100*pair(date, 0)+pair(date, 2), pair(date, 5), pair(day, 0)
	t.hour, t.minute, t.second, t.hasHour = pair(clock, 0), pair(clock, 3), pair(clock, 6), true
	rest := cursor{cell[len(time.DateTime):]}
	return rest.done() || rest.skipFraction() && rest.offset(t) && rest.done()
}

// parseYearFirst reads the rest of 2024-03-01T08:00:00.000+08:00, 2024/3/1 8:00 AM and the like.
func (c *Clock) parseYearFirst(year int, text cursor) (Period, error) {
	t := dateTime{year: year}
	ok := (text.skipOneOf("-/.") || text.skip("年")) && text.small(&t.month)
	if ok && text.done() && c.unit == Month { // as a report has it
		t.day = 1
		return c.ofDateTime(&t)
	}
	ok = ok && (text.skipOneOf("-/.") || text.skip("月")) && text.small(&t.day)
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

// ParseJoined is Parse for a date and a time of day that stand in two cells.
func (c *Clock) ParseJoined(date, clock []byte) (Period, error) {
	c.joined = append(c.joined[:0], date...)
	// 20240301 and 080000 make one number.
	if isCompact := c.format == nil && len(date) == 8 && len(bytes.TrimLeft(date, "0123456789")) == 0; isCompact {
		if len(clock) != 6 && len(clock) != 8 {
			return 0, errNotATime
		}
		for _, digit := range clock {
			if digit != ':' {
				c.joined = append(c.joined, digit)
			}
		}
		return c.Parse(c.joined)
	}
	c.joined = append(c.joined, ' ')
	c.joined = append(c.joined, clock...)
	return c.Parse(c.joined)
}
