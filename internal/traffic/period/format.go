package period

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"
)

// Format is a spelling of times, in strftime's letters.
type Format struct {
	letters                     string
	hasHour, hasOffset, isEpoch bool
}

// NewFormat checks a format, by writing a time in it and reading that back.
func NewFormat(letters string) (*Format, error) {
	directives := strings.ReplaceAll(letters, "%%", "")
	if strings.Contains(directives, "%Z") || strings.Contains(directives, "%+") {
		return nil, errors.New("a name such as CST stands for several zones: write the name itself in place of %Z, and it is passed over")
	}
	probe := time.Date(2024, time.November, 23, 17, 45, 0, 0, time.FixedZone("", secondsPerHour))
	back, err := timefmt.Parse(timefmt.Format(probe, letters), letters)
	if err != nil {
		return nil, errors.New("times cannot be read in that format: use plain letters such as %d, which also reads one digit")
	}
	if back.Format(time.DateOnly) != probe.Format(time.DateOnly) {
		return nil, errors.New("give strftime's letters for at least the year, month and day, as in '%d/%m/%Y %H:%M:%S'")
	}
	isInstant := back.Truncate(time.Hour).Equal(probe.Truncate(time.Hour))
	return &Format{
		letters: letters, hasHour: isInstant || back.Hour() == probe.Hour(),
		hasOffset: isInstant, isEpoch: strings.Contains(directives, "%s"),
	}, nil
}

// parseFormatted is Parse by the Clock's Format. Neighbouring rows often share their time, which is then read once.
func (c *Clock) parseFormatted(cell []byte) (Period, error) {
	if len(cell) > 0 && bytes.Equal(cell, c.lastCell) {
		return c.lastPeriod, nil
	}
	t, err := c.format.read(cell)
	if err != nil {
		return 0, err
	}
	if c.format.isEpoch && c.zone.location == nil {
		return 0, ErrNoZone
	}
	period, err := c.ofDateTime(&t)
	if err == nil {
		c.lastCell, c.lastPeriod = append(c.lastCell[:0], cell...), period
	}
	return period, err
}

func (f *Format) read(cell []byte) (dateTime, error) {
	parsed, err := timefmt.Parse(string(cell), f.letters)
	if err != nil {
		return dateTime{}, errNoMatch
	}
	year, month, day := parsed.Date()
	// The library takes 31 February for 3 March. Such a date has other digits when it is written again.
	mayHaveOverflowed := month > time.January && day <= 31-daysIn(year, int(month)-1)
	if mayHaveOverflowed && !haveSameDigits(cell, timefmt.AppendFormat(make([]byte, 0, 64), parsed, f.letters)) {
		return dateTime{}, errNoMatch
	}
	t := dateTime{year: year, month: int(month), day: day, hasHour: f.hasHour, hasOffset: f.hasOffset}
	t.hour, t.minute, _ = parsed.Clock()
	_, t.offset = parsed.Zone()
	return t, nil
}

// haveSameDigits compares the digits other than 0, since padding may differ. It changes b.
func haveSameDigits(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	isOther := func(c byte) bool { return c < '1' || c > '9' }
	return bytes.Equal(slices.DeleteFunc(bytes.Clone(a), isOther), slices.DeleteFunc(b, isOther))
}
