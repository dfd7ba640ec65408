package rows

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"keyroute/internal/hadoop/counter"
	"keyroute/internal/hadoop/property"
)

// BadRow is a line that was skipped.
type BadRow struct {
	Place
	Why string
}

const shownBadRows = 5

// Counts says what became of every line read.
type Counts struct {
	Used, Blank, Headings, Bad int64
	LeftOut                    int64 // by a condition
	// Totals is of the rows that were used.
	Totals ControlTotals
	// Continued is how many more lines those have had, inside quoted cells.
	Continued int64
	// Shown is the first few bad rows.
	Shown []BadRow
	// Fallbacks is how many lines the fast path has left to the slow one.
	Fallbacks int64

	byCause map[cause]int64
	header  *header // the first that any of the lines were read under, other than a report's
	// titles is how many of the Headings stand below the header, or in a file that has none, and are no comments.
	titles        int64
	hasMovedTimes bool
	isFiltered    bool
	hasTestedAll  bool // some file has had the column of every condition

	reading  Reading  // of the file that the lines start
	readings Readings // of all files so far
}

// Lines returns how many lines were read.
func (c *Counts) Lines() int64 {
	return c.Used + c.Blank + c.Headings + c.Bad + c.LeftOut + c.Continued
}

// HasHeader reports whether the lines were read under a header.
func (c *Counts) HasHeader() bool { return c.header != nil }

func (c *Counts) countBad(why cause, n int64) {
	if c.byCause == nil {
		c.byCause = map[cause]int64{}
	}
	c.byCause[why] += n
	c.Bad += n
}

// Add adds the counts of the lines that follow.
func (c *Counts) Add(next *Counts) {
	c.Used += next.Used
	c.Blank += next.Blank
	c.Headings += next.Headings
	c.Fallbacks += next.Fallbacks
	c.header = cmp.Or(c.header, next.header)
	c.Continued += next.Continued
	c.LeftOut += next.LeftOut
	c.hasTestedAll = c.hasTestedAll || next.hasTestedAll
	c.isFiltered = c.isFiltered || next.isFiltered
	c.Totals.Add(next.Totals)
	c.hasMovedTimes = c.hasMovedTimes || next.hasMovedTimes
	c.titles += next.titles
	if c.reading.File == "" {
		c.reading = next.reading
	}
	for cause, n := range next.byCause {
		c.countBad(cause, n)
	}
	c.Shown = append(c.Shown, next.Shown...)
	c.Shown = c.Shown[:min(len(c.Shown), shownBadRows)]
}

// AddFile is Add for another file. It fails if numbered columns have other names there.
func (c *Counts) AddFile(o *Options, file *Counts) error {
	if c.header != nil && file.header != nil {
		if err := file.header.checkSameNumbers(o, c.header); err != nil {
			return err
		}
	}
	c.Add(file)
	return c.readings.Add(file.reading)
}

// Reading returns how the file that the lines start was read.
func (c *Counts) Reading() Reading { return c.reading }

// Warnings returns what the files of AddFile give reason to check.
func (c *Counts) Warnings(o *Options) (warnings []string) {
	if warning := c.readings.Warning(); warning != "" {
		warnings = append(warnings, warning)
	}
	if o.Zone != nil && c.Used > 0 && !c.hasMovedTimes {
		warnings = append(warnings, "--zone has moved no time, since none has an offset: each counts as written. If they were written in another zone, name it, as in --source-zone UTC")
	}
	if c.Used > 0 && !c.hasTestedAll && c.isFiltered {
		warnings = append(warnings, "a --where was not applied: the input is reports, in which only the key's columns and the period are tested, by their names")
	}
	if c.LeftOut > 0 && c.Used == 0 && !property.InJob() {
		warnings = append(warnings, "--where has left out every row: its texts must equal the cells, in case too")
	}
	return warnings
}

// Skipped yields each cause for which lines were not summed, and how many those are.
func (c *Counts) Skipped() iter.Seq2[string, int64] {
	return func(yield func(string, int64) bool) {
		counts := map[string]int64{"blank": c.Blank, "headings and comments": c.Headings, "left out by --where": c.LeftOut}
		for cause, n := range c.byCause {
			counts["bad rows: "+string(cause)] = n
		}
		for _, cause := range slices.Sorted(maps.Keys(counts)) {
			if counts[cause] > 0 && !yield(cause, counts[cause]) {
				return
			}
		}
	}
}

// CheckUsable fails if the counts, which are those of one file, have no row but more text than a header.
// Such a file is in another layout or is no log, so it is never skipped.
func (c *Counts) CheckUsable(file string) error {
	if c.Used+c.LeftOut > 0 || c.Bad == 0 && c.titles == 0 {
		return nil
	}
	return fmt.Errorf("%s: no usable row in %s\ncure: leave the file out, or %s, or pass --separator", file, c, nameColumns)
}

// String sums the counts up in one line, followed by one for each bad row shown.
func (c *Counts) String() string {
	text := fmt.Sprintf("%d lines read, %d rows used", c.Lines(), c.Used)
	if c.isFiltered {
		text += fmt.Sprintf(", %d left out by --where", c.LeftOut)
	}
	if c.Blank+c.Headings+c.Bad == 0 {
		return text
	}
	text += fmt.Sprintf("; skipped %d blank, %d headings, %d bad", c.Blank, c.Headings, c.Bad)
	var causes []string
	for _, cause := range slices.Sorted(maps.Keys(c.byCause)) {
		causes = append(causes, fmt.Sprintf("%s: %d", cause, c.byCause[cause]))
	}
	if c.Bad > 0 {
		text += " (" + strings.Join(causes, ", ") + ")"
	}
	for _, row := range c.Shown {
		text += fmt.Sprintf("\n%s: %s", row.Place, row.Why)
	}
	return text
}

// Report adds the counts to the counters of the job that this task is in.
func (c *Counts) Report(stderr io.Writer, o *Options) {
	add := func(name string, n int64) {
		counter.Report(stderr, counter.Name{Group: CounterGroup, Counter: name}, n)
	}
	add("Lines read", c.Lines())
	add("Rows used", c.Used)
	add("Blank lines", c.Blank)
	add("Headings", c.Headings)
	add("Bad rows", c.Bad)
	c.Totals.Report(stderr, o.ValueCount(), "read")
	if o.Where != nil {
		add("Rows left out", c.LeftOut)
	}
	if c.Continued > 0 {
		add("Further lines of quoted cells", c.Continued)
	}
	for cause, n := range c.byCause {
		add("Bad rows ("+string(cause)+")", n)
	}
}
