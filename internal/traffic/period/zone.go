package period

import (
	"errors"
	"math"
	"time"
)

// LoadZone returns the zone of a name such as Asia/Shanghai or UTC.
func LoadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" { // Local would differ from node to node
		return nil, errors.New("give the name of a zone, such as Asia/Shanghai or UTC")
	}
	return zone, nil
}

// zone remembers the last offset of a location, since looking one up takes longer than reading a row.
type zone struct {
	location *time.Location // nil if the user named none
	// It is offset seconds ahead of UTC from start up to end.
	offset, start, end int64
}

func (z *zone) offsetAt(instant int64) int64 {
	if instant < z.start || instant >= z.end {
		z.lookUp(instant)
	}
	return z.offset
}

func (z *zone) lookUp(seconds int64) {
	instant := time.Unix(seconds, 0).In(z.location)
	_, offset := instant.Zone()
	start, end := instant.ZoneBounds()
	z.offset, z.start, z.end = int64(offset), start.Unix(), end.Unix()
	if end.IsZero() { // the offset never changes again
		z.end = math.MaxInt64
	}
}

// instantOf returns when the zone's clocks showed a time. If they showed it twice or never, it takes the offset before their change.
func (z *zone) instantOf(local int64) int64 {
	const day = hoursPerDay * secondsPerHour
	before := z.offsetAt(local - day)
	if z.offsetAt(local-before) == before {
		return local - before
	}
	if after := z.offset; z.offsetAt(local-after) == after {
		return local - after
	}
	return local - before
}
