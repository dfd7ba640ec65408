package period

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func describe(c *Clock, cell string) string {
	p, err := c.Parse([]byte(cell))
	if err != nil {
		return err.Error()
	}
	return string(c.Label(p))
}

func TestSpellings(t *testing.T) {
	shanghai, err := LoadZone("Asia/Shanghai")
	if err != nil {
		t.Fatal(err)
	}
	const eight = "2024-03-01T08"
	for want, cells := range map[string][]string{
		eight: {
			"1709251200", "1709254799999", "1709251200.25", "2024-03-01 08:00:00", "2024-03-01T08:59:60.123", "2024-03-01T08",
			"2024/3/1 8:00", "2024/3/1 8:00:00 AM", "2024年3月1日 08:30", "20240301080000", "202403010800", "2024-03-01 08:00:00,123",
			"2024-03-01T00:00:00Z", "2024-02-29T19:00:00-05:00", "2024-03-01 05:45:00 +0545", "2024-03-01 00:00:00+00", "2024-03-01 00:00:00 UTC",
			"[01/Mar/2024:00:00:00 +0000]", "Fri, 01 Mar 2024 00:00:00 GMT", "1 Mar 2024 08:00:00", "01-MAR-2024 08:00", "March 1, 2024 8:00 AM",
		},
		"2024-03-01T00":      {"2024/3/1 12:10 AM"},
		"2024-03-01T20":      {"2024/3/1 8:00 PM", "2024-03-01 08:00:00 PM"},
		errNoHour.Error():    {"2024-03-01", "20240301"},
		errDayOrder.Error():  {"01/03/2024 08:00", "1.3.2024"},
		errShortYear.Error(): {"260301230000", "200301080000", "999999999999"},
		errOutOfTime.Error(): {"0000-01-01 00:00:00"},
		errNotATime.Error():  {"", "17", "2024", "13800000001", "2023-02-29 08:00", "2024-13-01 08:00", "2024-03-01 24:00", "2024-03-01 08:60:00", "2024-03-0: 08:00:00", "2024-03-01 08:00 CST", "-1709251200"},
	} {
		for _, cell := range cells {
			if got := describe(NewClock(Hour, Reading{Zone: shanghai}), cell); got != want {
				t.Errorf("%q: got %s, want %s", cell, got, want)
			}
		}
	}
	for cell, want := range map[string]string{"1709251200": ErrNoZone.Error(), "2024-02-29T23:00:00-05:00": "2024-02-29", "20240301": "2024-03-01"} {
		if got := describe(NewClock(Day, Reading{Zone: nil}), cell); got != want {
			t.Errorf("%q without a zone: got %s, want %s", cell, got, want)
		}
	}
}

// Times are drawn near changes of offset, where a cached offset would go stale.
func TestEpochsAgreeWithTheTimePackage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"UTC", "America/New_York", "America/Sao_Paulo", "Australia/Lord_Howe", "Asia/Kathmandu", "Pacific/Apia"}).Draw(t, "zone")
		zone, _ := LoadZone(name)
		days, hours := NewClock(Day, Reading{Zone: zone}), NewClock(Hour, Reading{Zone: zone})
		for range 20 {
			near := time.Unix(rapid.Int64Range(2e8, 4e9).Draw(t, "time"), 0).In(zone)
			if _, change := near.ZoneBounds(); !change.IsZero() {
				near = change
			}
			for _, shift := range []time.Duration{-time.Hour, -time.Second, 0, time.Hour, -time.Second, 23 * time.Hour} {
				instant := near.Add(shift)
				cell, want := strconv.FormatInt(instant.Unix(), 10), instant.Format("2006-01-02T15")
				if day, hour := describe(days, cell), describe(hours, cell); day != want[:10] || hour != want {
					t.Fatalf("%s: got %s and %s, want %s", cell, day, hour, want)
				}
			}
		}
	})
}

func TestDatesAgreeWithTheTimePackage(t *testing.T) {
	clock := NewClock(Hour, Reading{Zone: nil})
	for at := time.Unix(0, 0).UTC(); at.Year() < 2500; at = at.Add(23 * time.Hour) {
		if got := describe(clock, at.Format(time.DateTime)); got != at.Format("2006-01-02T15") {
			t.Fatalf("%s: got %s", at, got)
		}
	}
}

func TestFormats(t *testing.T) {
	tokyo, _ := LoadZone("Asia/Tokyo")
	for _, c := range []struct{ format, cell, want string }{
		{"%d/%m/%Y %H:%M", "02/03/2026 08:00", "2026-03-02T08"},
		{"%m/%d/%y %I:%M %p", "3/2/26 8:00 PM", "2026-03-02T20"},
		{"%y%m%d%H%M%S", "260301230000", "2026-03-01T23"},
		{"%d.%m.%Y %T %z", "01.03.2026 23:00:00 +0000", "2026-03-02T08"},
		{"%s", "2024030108", "2034-02-20T15"},
		{"%d/%m/%Y %H:%M", "31/02/2026 08:00", errNoMatch.Error()},
		{"%d/%m/%Y %H:%M", "31/04/2026 08:00", errNoMatch.Error()},
		{"%d/%m/%Y %H:%M", "02/03/26 08:00", errOutOfTime.Error()},
		{"%d/%m/%Y %H:%M", "02/13/2026 08:00", errNoMatch.Error()},
		{"%d/%m/%Y %H:%M", "", errNoMatch.Error()},
		{"%d/%m/%Y", "02/03/2026", errNoHour.Error()},
	} {
		format, err := NewFormat(c.format)
		if err != nil {
			t.Fatal(err)
		}
		clock := NewClock(Hour, Reading{Zone: tokyo, Format: format})
		for range 2 {
			if got := describe(clock, c.cell); got != c.want {
				t.Errorf("%q as %s: got %s, want %s", c.cell, c.format, got, c.want)
			}
		}
	}
	for _, format := range []string{"", "dd/MM/yyyy", "%d/%m %H:%M", "%Y-%M-%d", "%F %Z", "%F %Q", "%F %"} {
		if _, err := NewFormat(format); err == nil {
			t.Errorf("%q is accepted", format)
		}
	}
}

func TestOrdinaryTimesAllocateNothing(t *testing.T) {
	clock := NewClock(Day, Reading{Zone: time.UTC})
	for _, cell := range [][]byte{[]byte("1709251200000"), []byte("1 Mar 2024"), []byte("2024-03-01T08:00:00+08:00")} {
		if n := testing.AllocsPerRun(10, func() { p, _ := clock.Parse(cell); clock.Label(p) }); n > 0 {
			t.Errorf("%s: %v allocations", cell, n)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("2024-03-01T08:00:00.5+08:00")
	f.Add("1709251200")
	f.Fuzz(func(t *testing.T, cell string) {
		got := describe(NewClock(Day, Reading{Zone: time.UTC}), cell)
		if want, err := time.Parse(time.RFC3339, cell); err == nil && !strings.HasPrefix(got, "is not") && got != want.UTC().Format(time.DateOnly) {
			t.Errorf("got %s, want %s", got, want.UTC())
		}
	})
}

func TestTimesOfASourceZoneAgreeWithTheTimePackage(t *testing.T) {
	zones := rapid.SampledFrom([]string{"UTC", "America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu", "Europe/Berlin"})
	rapid.Check(t, func(t *rapid.T) {
		source, _ := LoadZone(zones.Draw(t, "source"))
		zone, _ := LoadZone(zones.Draw(t, "zone"))
		reading := Reading{Zone: zone, SourceZone: source}
		hours, months := NewClock(Hour, reading), NewClock(Month, reading)
		for range 20 {
			near := time.Unix(rapid.Int64Range(6e8, 4e9).Draw(t, "time"), 0).In(source)
			_, change := near.ZoneBounds()
			instants := []time.Time{near.Truncate(24 * time.Hour).Add(12 * time.Hour)}
			if !change.IsZero() { // the last second before a change is the first of any two that clocks show alike
				instants = append(instants, change.Add(-time.Second), change.Add(time.Hour))
			}
			for _, instant := range instants {
				cell, want := instant.Format(time.DateTime), instant.In(zone).Format("2006-01-02T15")
				if hour, month := describe(hours, cell), describe(months, cell); hour != want || month != want[:7] {
					t.Fatalf("%s: got %s and %s, want %s", cell, hour, month, want)
				}
			}
		}
	})
}
