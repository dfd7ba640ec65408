package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"keyroute/internal/engine/output"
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
