package inprocess

import (
	"encoding/json"
	"fmt"

	"keyroute/internal/engine/record"
	"keyroute/internal/text/decimal"
	"keyroute/internal/traffic/rows"
)

// Summary describes a finished job.
type Summary struct {
	Counts rows.Counts
	Inputs []Input
	Parts  []Part
	Groups []record.Group // nil without rules
	// Unmatched is how many of the Groups' keys matched no rule.
	Unmatched int64
	Spilled   int64 // bytes

	summed   rows.ControlTotals // of all keys, even those that a top list leaves out
	keys     int64
	overview *overview // nil unless the job asks for it
}

// Input describes what was read from a file.
type Input struct {
	File   string
	Rows   int64
	Totals rows.ControlTotals
}

// Part describes an output file.
type Part struct {
	Name        string
	Keys, Bytes int64
}

// reconcile fails unless the job has summed just what it has read.
func (j *Job) reconcile(summary *Summary) error {
	for i := range j.Options.Width() {
		if read, summed := summary.Counts.Totals.Of(i), summary.summed.Of(i); read != summed {
			return fmt.Errorf("value %d adds up to %s in the input but to %s in the output, so nothing was published: "+
				"run the job again, and report a fault if this recurs", i+1, read.Text(0), summed.Text(0))
		}
	}
	return nil
}

// trafficValues returns the values whose sum the shares are of. Those that have no total may be unlike, so only one counts.
func (j *Job) trafficValues() (from, to int) {
	count := j.Options.ValueCount()
	switch rank := j.Format.Rank; {
	case !j.Format.NoTotal:
		return 0, count
	case 1 <= rank && rank <= count:
		return rank - 1, rank
	}
	return 0, 1
}

// GrandTotals returns the name and the exact total of each value.
func (j *Job) GrandTotals(totals rows.ControlTotals) (named []record.Total) {
	_, names := j.Options.ReportNames()
	for i, name := range names {
		named = append(named, record.Total{Name: name, Amount: json.Number(totals.Of(i).Text(j.Options.Decimals))})
	}
	return named
}

// Describe adds to a record what the job has done. The summary is nil if it has failed.
func (j *Job) Describe(ran *record.Job, summary *Summary) {
	j.Timeline.End()
	ran.Maps = int(j.Progress.Map.TotalTasks.Load())
	if summary == nil {
		return
	}
	j.describeCounts(ran, summary)
	ran.Reducers, ran.Groups, ran.SpilledBytes = len(summary.Parts), summary.Groups, summary.Spilled
	for _, part := range summary.Parts {
		ran.Parts = append(ran.Parts, record.Part{Name: part.Name, Bytes: part.Bytes})
		ran.ReducerRecords = append(ran.ReducerRecords, part.Keys)
	}
	ran.Totals = j.GrandTotals(summary.Counts.Totals)
	for _, in := range summary.Inputs {
		ran.Inputs = append(ran.Inputs, record.Input{File: in.File, Rows: in.Rows, Totals: j.GrandTotals(in.Totals)})
	}
	if summary.overview != nil {
		ran.Traffic = j.describeTraffic(summary)
	}
}

func (j *Job) describeCounts(ran *record.Job, summary *Summary) {
	counts := &summary.Counts
	for name, value := range map[string]int64{"Used": counts.Used, "Blank": counts.Blank, "Headings": counts.Headings, "Bad": counts.Bad} {
		ran.Count("Rows", name, value)
	}
	if j.Options.Where != nil {
		ran.Count("Rows", "Left out", counts.LeftOut)
	}
	if summary.Unmatched > 0 {
		ran.Count("Keys", "Matched no rule", summary.Unmatched)
	}
	if counts.Bad > 0 {
		ran.Warnings = append(ran.Warnings, counts.String())
	}
	ran.Warnings = append(ran.Warnings, counts.Warnings(&j.Options)...)
}

func (j *Job) describeTraffic(summary *Summary) *record.Traffic {
	o, counts := &j.Options, &summary.Counts
	traffic := &record.Traffic{Rows: counts.Used, Keys: summary.keys, Places: o.Decimals, Period: string(o.Per), LargestAre: "keys"}
	traffic.Name = "Traffic"
	if traffic.From, traffic.To = j.trafficValues(); traffic.To-traffic.From < o.ValueCount() {
		_, names := o.ReportNames()
		traffic.Name = names[traffic.From]
	}
	switch isWhole := !o.IsCompound() || summary.overview.byFirstPart; {
	case o.ByGroup != nil:
		traffic.LargestAre = "" // the groups have a table already
	case isWhole && !o.TextKey:
		traffic.LargestAre = "subscribers"
	}
	for cause, lines := range counts.Skipped() {
		traffic.Skipped = append(traffic.Skipped, record.Counter{Name: cause, Value: lines})
	}
	summary.overview.describe(traffic, float64(decimal.Powers[o.Decimals]))
	return traffic
}
