// Package period finds the day or hour that a time in a log falls in.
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
	Day  Unit = "day"
	Hour Unit = "hour"
)

// Period is a day or an hour on the local clock: its first hour, counted from 1970-01-01T00.
type Period int32

const (
	secondsPerHour = 60 * 60
	hoursPerDay    = 24
)

// Hours returns the length of the unit.
func (u Unit) Hours() int {
	if u == Day {
		return hoursPerDay
	}
	return 1
}

// LoadZone returns the zone of a name such as Asia/Shanghai or UTC.
func LoadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" { // Local would differ from node to node
		return nil, errors.New("give the name of a zone, such as Asia/Shanghai or UTC")
	}
	return zone, nil
}

// Clock turns times into periods, and periods into text. It is for one goroutine.
type Clock struct {
	unit Unit
	zone *time.Location // nil if the user named none

	format     *Format // nil to know a time by its spelling
	lastCell   []byte  // that format has read
	lastPeriod Period
	joined     []byte

	// The zone is offset seconds ahead of UTC from offsetStart up to offsetEnd.
	offset, offsetStart, offsetEnd int64

	labels [labelCacheSize]label
}

// labelCacheSize holds six weeks of hours. It is odd, so that days use all of it too.
const labelCacheSize = 1021

type label struct {
	period Period
	text   []byte
}

// NewClock returns a Clock. Without a zone, it cannot read epoch times. format may be nil.
func NewClock(unit Unit, zone *time.Location, format *Format) *Clock {
	return &Clock{unit: unit, zone: zone, format: format}
}

// Label returns a period as 2024-03-01 or 2024-03-01T08. The text lasts until the next call.
func (c *Clock) Label(p Period) []byte {
	cached := &c.labels[uint32(p)%labelCacheSize]
	if cached.period != p || cached.text == nil {
		format := time.DateOnly
		if c.unit == Hour {
			format += "T15"
		}
		cached.period = p
		cached.text = time.Unix(int64(p)*secondsPerHour, 0).UTC().AppendFormat(cached.text[:0], format)
	}
	return cached.text
}

// The errors of a cell that is not a usable time. Each reads on from the cell's text.
var (
	ErrNoZone = errors.New("is an epoch time, whose day and hour depend on the zone")

	errNoHour    = errors.New("is a date without an hour")
	errDayOrder  = errors.New("has day and month in an unknown order")
	errShortYear = errors.New("has twelve digits, whose year may have two or four")
	errNoMatch   = errors.New("does not fit the time format")
	errNotATime  = errors.New("is not a time such as 2024-03-01 08:00:00, or epoch seconds or milliseconds")
	errOutOfTime = fmt.Errorf("is not between the years %d and %d", firstYear, lastYear)
)

const firstYear, lastYear = 1970, 9998

// ofInstant returns the period of some seconds since the epoch, in the Clock's zone.
func (c *Clock) ofInstant(seconds int64) Period {
	if seconds < c.offsetStart || seconds >= c.offsetEnd {
		c.findOffset(seconds)
	}
	return c.ofLocal(seconds + c.offset)
}

func (c *Clock) findOffset(seconds int64) {
	instant := time.Unix(seconds, 0).In(c.zone)
	_, offset := instant.Zone()
	start, end := instant.ZoneBounds()
	c.offset, c.offsetStart, c.offsetEnd = int64(offset), start.Unix(), end.Unix()
	if end.IsZero() { // the offset never changes again
		c.offsetEnd = 1<<63 - 1
	}
}

// ofLocal returns the period of some seconds since 1970-01-01T00 on the local clock.
func (c *Clock) ofLocal(seconds int64) Period {
	// Division rounds towards zero, so the count starts early enough to be positive in any zone.
	const earlyHours = 2 * hoursPerDay
	hour := uint64(seconds+earlyHours*secondsPerHour) / secondsPerHour
	if c.unit == Day {
		hour -= hour % hoursPerDay
	}
	return Period(hour) - earlyHours
}
