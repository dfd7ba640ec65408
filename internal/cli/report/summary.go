package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"keyroute/internal/engine"
	"keyroute/internal/engine/output"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/text/quote"
	"keyroute/internal/traffic/local"
)

// maxRows keeps a summary on one screen.
const maxRows = 40

// Traffic sums up a finished traffic job.
func (d *Display) Traffic(job *local.Job) {
	d.Printf("%s", &job.Counts)
	keyWidth := len(humanize.Comma(job.Counts.Used))
	for p := range job.Parts[:min(len(job.Parts), maxRows)] {
		group := ""
		if job.Rules != nil && len(job.Parts) == 1 && len(job.Rules.Groups) > 1 {
			group = "(all groups)"
		} else if job.Rules != nil && p < len(job.Rules.Groups) {
			group = quote.Line(job.Rules.Groups[p].Name)
		}
		keys, size := humanize.Comma(job.Parts[p].Keys.Load()), humanize.Bytes(uint64(job.Parts[p].Bytes.Load()))
		d.write(strings.TrimRight(fmt.Sprintf("  %s  %*s keys %7s  %s", output.PartName(p), keyWidth, keys, size, group), " "))
	}
	d.more(len(job.Parts))
}

func (d *Display) more(rows int) {
	if rows > maxRows {
		d.write(fmt.Sprintf("  and %d more", rows-maxRows))
	}
}

// Streaming sums up a finished Streaming job.
func (d *Display) Streaming(counters *counter.Set, result engine.Result) {
	totals := counters.Totals()
	for i, total := range totals {
		if i == 0 || total.Group != totals[i-1].Group {
			d.write(quote.Line(total.Group))
		}
		d.write(fmt.Sprintf("  %s=%d", quote.Line(total.Counter), total.Value))
	}
	if result.Spilled > 0 {
		d.Printf("spilled %s to disk", humanize.Bytes(uint64(result.Spilled)))
	}
	if len(result.Records) == 0 {
		return
	}
	d.write("Records per reducer")
	var sum int64
	for p, records := range result.Records {
		if sum += records; p < maxRows {
			d.write(fmt.Sprintf("  %s %13s", output.PartName(p), humanize.Comma(records)))
		}
	}
	d.more(len(result.Records))
	// A few records are always uneven. Two reducers cannot reach twice the mean, so the heaviest is set against the others.
	heaviest, others := slices.Max(result.Records), int64(len(result.Records)-1)
	if heaviest >= 100 && heaviest*others > 3*(sum-heaviest) {
		d.Printf("heavy skew: reducer %d got %d%% of the records, and a cluster would wait for it; partitioner stats shows the heaviest keys",
			slices.Index(result.Records, heaviest), 100*heaviest/sum)
	}
}
