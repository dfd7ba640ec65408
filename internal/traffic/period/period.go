// Package period finds the hour, day or month that a time in a log falls in.
package period

import (
	"errors"
	"fmt"
	"time"
	_ "time/tzdata" // a cluster's nodes may have no zone files
)

// Unit is the length of a period. Its text names the period's column.
type Unit string

// The units.
const (
	Day   Unit = "day"
	Hour  Unit = "hour"
	Month Unit = "month"
)

// Period is an hour, a day or a month on the local clock: its first hour, counted from 1970-01-01T00.
type Period int32

const (
	secondsPerHour = 60 * 60
	hoursPerDay    = 24
)

// Hours returns a step of which every period is a multiple.
func (u Unit) Hours() int {
	if u == Hour {
		return 1
	}
	return hoursPerDay
}

// Clock turns times into periods, and periods into text. It is for one goroutine.
type Clock struct {
	unit Unit
	// Periods are those of zone. Times without an offset were written in source.
	zone, source zone
	// HasMoved is set once a time has been taken into the zone.
	HasMoved bool

	format     *Format // nil to know a time by its spelling
	lastCell   []byte  // that format has read
	lastPeriod Period
	joined     []byte

	// The last period lasts from localStart for localLength seconds, on the local clock.
	last                    Period
	localStart, localLength int64

	labels [labelCacheSize]label
}

// labelCacheSize holds six weeks of hours. It is odd, so that days use all of it too.
const labelCacheSize = 1021

type label struct {
	period Period
	text   []byte
}

// Reading says how times are read. Each part may be nil.
type Reading struct {
	Zone       *time.Location // of the periods; without it, epoch times cannot be read
	SourceZone *time.Location // of the times without an offset; without it, they count as written
	Format     *Format
}

// NewClock returns a Clock.
func NewClock(unit Unit, reading Reading) *Clock {
	return &Clock{unit: unit, zone: zone{location: reading.Zone}, source: zone{location: reading.SourceZone}, format: reading.Format}
}

// Label returns a period as 2024-03, 2024-03-01 or 2024-03-01T08. The text lasts until the next call.
func (c *Clock) Label(p Period) []byte {
	cached := &c.labels[uint32(p)%labelCacheSize]
	if cached.period != p || cached.text == nil {
		format := time.DateOnly
		switch c.unit {
		case Hour:
			format += "T15"
		case Month:
			format = "2006-01"
		}
		cached.period = p
		cached.text = time.Unix(int64(p)*secondsPerHour, 0).UTC().AppendFormat(cached.text[:0], format)
	}
	return cached.text
}

// The errors of a cell that is not a usable time. Each reads on from the cell's text.
var (
	ErrNoZone = errors.New("is an epoch time, whose day and hour depend on the zone")

	errNoHour       = errors.New("is a date without an hour")
	ErrNoHourToMove = errors.New("is a date without an hour, which cannot be moved to another zone")
	errDayOrder     = errors.New("has day and month in an unknown order")
	errShortYear    = errors.New("has twelve digits, whose year may have two or four")
	errNoMatch      = errors.New("does not fit the time format")
	errNotATime     = errors.New("is not a time such as 2024-03-01 08:00:00, or epoch seconds or milliseconds")
	errOutOfTime    = fmt.Errorf("is not between the years %d and %d", firstYear, lastYear)
)

const firstYear, lastYear = 1970, 9998

// ofInstant returns the period of some seconds since the epoch, in the Clock's zone.
func (c *Clock) ofInstant(seconds int64) Period {
	c.HasMoved = true
	return c.ofLocal(seconds + c.zone.offsetAt(seconds))
}

// ofLocal returns the period of some seconds since 1970-01-01T00 on the local clock.
func (c *Clock) ofLocal(seconds int64) Period {
	if uint64(seconds-c.localStart) >= uint64(c.localLength) {
		c.findPeriod(seconds)
	}
	return c.last
}

func (c *Clock) findPeriod(seconds int64) {
	// Division rounds towards zero, so the count starts early enough to be positive in any zone.
	const earlyHours = 2 * hoursPerDay
	hour, hours := uint64(seconds+earlyHours*secondsPerHour)/secondsPerHour, 1
	if c.unit != Hour {
		hour, hours = hour-hour%hoursPerDay, hoursPerDay
	}
	c.last = Period(hour) - earlyHours
	if c.unit == Month {
		year, month, day := time.Unix(int64(c.last)*secondsPerHour, 0).UTC().Date()
		c.last -= Period((day - 1) * hoursPerDay)
		hours *= daysIn(year, int(month))
	}
	c.localStart, c.localLength = int64(c.last)*secondsPerHour, int64(hours*secondsPerHour)
}
