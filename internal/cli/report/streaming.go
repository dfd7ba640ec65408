package report

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"keyroute/internal/engine/output"
	"keyroute/internal/streaming"
	"keyroute/internal/text/quote"
)

// These methods make a Display the observer of a Streaming job.
var _ streaming.Observer = (*Display)(nil)

// Warning shows a warning.
func (d *Display) Warning(text string) { d.Printf("warning: %s", text) }

// ClusterWarning shows a warning, even if the Display is quiet.
func (d *Display) ClusterWarning(text string) { d.insist("warning: " + text) }

// Note shows a line of progress.
func (d *Display) Note(text string) { d.Printf("%s", text) }

// Keeping names the folder of kept files, even if the Display is quiet: nothing else tells where they are.
func (d *Display) Keeping(dir string) { d.insist("keeping map output and reducer input in " + dir) }

// Started shows the job's progress until stop is called.
func (d *Display) Started(job streaming.Start) (stop func()) {
	d.Printf("map tasks: %d, reduce tasks: %d", job.Maps, job.Reducers)
	return d.Follow(job.Progress, job.InputBytes)
}

// TaskStderr passes on a line of a command's stderr, labelled with its task.
func (d *Display) TaskStderr(task, line string) (shown bool) {
	if !d.quiet {
		d.write("[" + task + "] " + quote.Line(line))
	}
	return !d.quiet
}

// Finished sums up a finished Streaming job.
func (d *Display) Finished(summary *streaming.Summary) {
	totals, result := summary.Counters.Totals(), summary.Result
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
