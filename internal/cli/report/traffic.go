package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"keyroute/internal/engine/record"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/quote"
	"keyroute/internal/traffic/inprocess"
)

// maxRows keeps a summary on one screen.
const maxRows = 40

// Traffic sums up a finished traffic job. Even a quiet Display tells of skipped rows.
func (d *Display) Traffic(job *inprocess.Job, summary *inprocess.Summary) {
	if summary.Counts.Bad > 0 {
		d.insist(summary.Counts.String())
	} else {
		d.Printf("%s", &summary.Counts)
	}
	for _, warning := range summary.Counts.Warnings(&job.Options) {
		d.ClusterWarning(warning)
	}
	if d.quiet {
		return
	}
	var totals []string
	for _, total := range job.GrandTotals(summary.Counts.Totals) {
		totals = append(totals, total.Name+" "+decimal.WithCommas(string(total.Amount)))
	}
	d.write("  totals: " + quote.Line(strings.Join(totals, "; ")))
	groups := describeGroups(summary.Groups, job.Options.Decimals)
	// Each group stands beside its file, unless they all share one.
	sharesFile := len(summary.Parts) < len(groups)
	keyWidth := len(humanize.Comma(summary.Counts.Used))
	for p, part := range summary.Parts[:min(len(summary.Parts), maxRows)] {
		size := fmt.Sprintf("%*s keys %7s", keyWidth, humanize.Comma(part.Keys), humanize.Bytes(uint64(part.Bytes)))
		switch {
		case job.Names: // names differ in length, so they go last
			d.write(fmt.Sprintf("  %s  %s  %s", size, groups[p], quote.Line(part.Name)))
		case !sharesFile && p < len(groups):
			d.write(fmt.Sprintf("  %s  %s  %s  %s", part.Name, size, groups[p], quote.Line(summary.Groups[p].Name)))
		default:
			d.write(fmt.Sprintf("  %s  %s", part.Name, size))
		}
	}
	d.more(len(summary.Parts))
	if sharesFile {
		d.listGroups(summary.Groups, groups)
	}
	d.unmatched(job, summary)
}

// describeGroups returns each group's traffic and its share, all of one width.
func describeGroups(groups []record.Group, places int) (descriptions []string) {
	var total float64
	for _, group := range groups {
		total += group.Traffic
	}
	amount := func(traffic float64) string { return decimal.WithCommas(strconv.FormatFloat(traffic, 'f', places, 64)) }
	width := len(amount(total))
	for _, group := range groups {
		descriptions = append(descriptions, fmt.Sprintf("traffic %*s %5.1f%%", width, amount(group.Traffic), 100*group.Traffic/cmp.Or(total, 1)))
	}
	return descriptions
}

// listGroups shows the groups that have keys.
func (d *Display) listGroups(groups []record.Group, descriptions []string) {
	shown := 0
	for i, group := range groups {
		if group.Keys == 0 {
			continue
		}
		shown++
		if shown <= maxRows {
			d.write(fmt.Sprintf("    %s  %s", descriptions[i], quote.Line(group.Name)))
		}
	}
	d.more(shown)
}

// unmatched tells what share of the keys matched no rule.
func (d *Display) unmatched(job *inprocess.Job, summary *inprocess.Summary) {
	if summary.Unmatched == 0 {
		return
	}
	var keys int64
	for _, group := range summary.Groups {
		keys += group.Keys
	}
	noun := "subscribers"
	if job.Options.HasTextKeys() {
		noun = "keys"
	}
	d.write(fmt.Sprintf("  %s of %s %s (%.1f%%) matched no rule",
		humanize.Comma(summary.Unmatched), humanize.Comma(keys), noun, 100*float64(summary.Unmatched)/float64(keys)))
}

func (d *Display) more(rows int) {
	if rows > maxRows {
		d.write(fmt.Sprintf("  and %d more", rows-maxRows))
	}
}
