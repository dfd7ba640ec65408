package rows

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"keyroute/internal/hadoop/counter"
	"keyroute/internal/text/quote"
)

// Place locates a line.
type Place struct {
	File string
	// Line counts from 1, from the start of the split at byte SplitStart.
	Line, SplitStart int64
	// Split orders the splits of a job.
	Split int
}

func (p Place) String() string {
	if p.SplitStart > 0 {
		return fmt.Sprintf("%s: line %d of the split at byte %d", quote.Line(p.File), p.Line, p.SplitStart)
	}
	return fmt.Sprintf("%s:%d", quote.Line(p.File), p.Line)
}

// BadRow is a line that breaks the row rules.
type BadRow struct {
	Place
	fault
	excerpt string
}

func newBadRow(place Place, line []byte, f *fault) *BadRow {
	return &BadRow{place, *f, quote.Excerpt(line)}
}

func (b *BadRow) Error() string {
	return fmt.Sprintf("%s: %s\nrow: %s\ncure: %s; to leave out such rows, pass --on-bad skip", b.Place, b.what, b.excerpt, b.cure)
}

const shownBadRows = 5

// Counts says what became of every line read.
type Counts struct {
	Used, Blank, Headings, Bad int64
	// Shown is the first few bad rows.
	Shown []*BadRow

	byCause map[cause]int64
}

// Lines returns how many lines were read.
func (c *Counts) Lines() int64 { return c.Used + c.Blank + c.Headings + c.Bad }

func (c *Counts) skip(place Place, line []byte, f *fault) {
	c.countBad(f.cause, 1)
	if len(c.Shown) < shownBadRows {
		c.Shown = append(c.Shown, newBadRow(place, line, f))
	}
}

func (c *Counts) countBad(why cause, n int64) {
	if c.byCause == nil {
		c.byCause = map[cause]int64{}
	}
	c.byCause[why] += n
	c.Bad += n
}

// Add adds the counts of another Scanner.
func (c *Counts) Add(other *Counts) {
	c.Used, c.Blank, c.Headings = c.Used+other.Used, c.Blank+other.Blank, c.Headings+other.Headings
	for cause, n := range other.byCause {
		c.countBad(cause, n)
	}
	c.Shown = append(c.Shown, other.Shown...)
	slices.SortFunc(c.Shown, func(a, b *BadRow) int { return cmp.Or(cmp.Compare(a.Split, b.Split), cmp.Compare(a.Line, b.Line)) })
	c.Shown = c.Shown[:min(len(c.Shown), shownBadRows)]
}

// CheckUsable fails if no row was used although more than tolerated lines had text.
func (c *Counts) CheckUsable(tolerated int64) error {
	if c.Used > 0 || c.Headings+c.Bad <= tolerated {
		return nil
	}
	return fmt.Errorf("no usable row: %s\ncure: %s, or pass --separator", c, nameColumns)
}

// String sums the counts up in one line, followed by one for each bad row shown.
func (c *Counts) String() string {
	text := fmt.Sprintf("%d lines read, %d rows used", c.Lines(), c.Used)
	if c.Used == c.Lines() {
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
		text += fmt.Sprintf("\n%s: %s", row.Place, row.what)
	}
	return text
}

// Report adds the counts to the counters of the job that this task is in.
func (c *Counts) Report(stderr io.Writer) {
	add := func(name string, n int64) { counter.Report(stderr, counter.Name{Group: "keyroute", Counter: name}, n) }
	add("Lines read", c.Lines())
	add("Rows used", c.Used)
	add("Blank lines", c.Blank)
	add("Headings", c.Headings)
	add("Bad rows", c.Bad)
	for cause, n := range c.byCause {
		add("Bad rows ("+string(cause)+")", n)
	}
}
