package report

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"keyroute/internal/engine/output"
	"keyroute/internal/hadoop/counter"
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
	d.showCounters(summary.Counters.Totals())
	if spilled := summary.Result.Spilled; spilled > 0 {
		d.Printf("spilled %s to disk", humanize.Bytes(uint64(spilled)))
	}
	if records := summary.Result.Records; len(records) > 0 {
		d.showReducers(records)
	}
	d.showTime(summary)
}

func (d *Display) showCounters(totals []counter.Total) {
	for i, total := range totals {
		if i == 0 || total.Group != totals[i-1].Group {
			d.write(quote.Line(total.Group))
		}
		d.write(fmt.Sprintf("  %s=%d", quote.Line(total.Counter), total.Value))
	}
}

func (d *Display) showReducers(records []int64) {
	d.write("Records per reducer")
	var sum int64
	for partition, count := range records {
		sum += count
		if partition < maxRows {
			d.write(fmt.Sprintf("  %s %13s", output.PartName(partition), humanize.Comma(count)))
		}
	}
	d.more(len(records))
	// A few records are always uneven. Two reducers cannot reach twice the mean, so the heaviest is set against the others.
	heaviest, others := slices.Max(records), int64(len(records)-1)
	if heaviest >= 100 && heaviest*others > 3*(sum-heaviest) {
		d.Printf("heavy skew: reducer %d got %d%% of the records, and a cluster would wait for it; partitioner stats shows the heaviest keys",
			slices.Index(records, heaviest), 100*heaviest/sum)
	}
}

func (d *Display) showTime(summary *streaming.Summary) {
	row := func(format string, args ...any) { d.write("  " + quote.Line(fmt.Sprintf(format, args...))) }
	d.write("Time")
	row("map phase: %.2f s", summary.Map.Elapsed.Seconds())
	if summary.Reduce.Tasks > 0 {
		row("reduce phase: %.2f s", summary.Reduce.Elapsed.Seconds())
	}
	if name, took := summary.SlowestTask(); name != "" {
		row("slowest task: %s, %.2f s", name, took.Seconds())
	}
	row("in your commands: %.0f%% of %.2f s of processor time", 100*summary.CommandShare(), (summary.CommandCPU + summary.OwnCPU).Seconds())
	for _, advice := range summary.Advice {
		row("cores sat idle: %s", advice)
	}
}
