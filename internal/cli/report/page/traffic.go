package page

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"keyroute/internal/engine/record"
	"keyroute/internal/text/decimal"
)

// trafficView is what the page of a traffic job leads with.
type trafficView struct {
	*record.Traffic
	Totals                record.Totals
	Inputs                []record.Input
	Groups, Largest       []shareRow
	AllGroups, MoreInputs int
	Chart                 *chart
}

// shareRow is a line of a table with a bar.
type shareRow struct {
	Name, Amount, Share string
	Keys                int64
	Bar                 span
}

// Overview returns nil unless the job is a traffic job that has succeeded.
func (j jobDetails) Overview() *trafficView {
	if j.Traffic == nil {
		return nil
	}
	v := &trafficView{Traffic: j.Traffic, Totals: j.Totals, Inputs: j.Inputs[:min(len(j.Inputs), shownInputs)], AllGroups: len(j.Groups)}
	v.MoreInputs = len(j.Inputs) - len(v.Inputs)
	var whole float64
	for _, total := range j.Totals[j.Traffic.From:j.Traffic.To] {
		amount, _ := total.Amount.Float64() // it is a number
		whole += amount
	}
	row := func(name string, traffic, most float64) shareRow {
		share := fmt.Sprintf("%.1f%%", 100*traffic/cmp.Or(whole, 1))
		if share == "0.0%" && traffic > 0 {
			share = "<0.1%"
		}
		return shareRow{Name: name, Amount: v.amount(traffic), Share: share, Bar: spanOf(0, traffic, most)}
	}
	groups := slices.Clone(j.Groups)
	slices.SortStableFunc(groups, func(a, b record.Group) int { return cmp.Compare(b.Traffic, a.Traffic) })
	for i, group := range groups[:min(len(groups), shownGroups)] {
		v.Groups = append(v.Groups, row(group.Name, group.Traffic, groups[0].Traffic))
		v.Groups[i].Keys = group.Keys
	}
	for _, share := range j.Traffic.Largest {
		v.Largest = append(v.Largest, row(share.Name, share.Traffic, j.Traffic.Largest[0].Traffic))
	}
	if len(v.Periods) > 0 {
		v.Chart = v.newChart()
	}
	return v
}

func (v *trafficView) amount(traffic float64) string {
	return decimal.WithCommas(strconv.FormatFloat(traffic, 'f', v.Places, 64))
}

// chart has a column for each period, at its place in time. So a missing day is a gap.
type chart struct {
	Columns           []column
	First, Last, Peak string
}

type column struct {
	span
	Y, Height, Title string
}

func (v *trafficView) newChart() *chart {
	first, last := v.Periods[0], v.Periods[len(v.Periods)-1]
	peak := slices.MaxFunc(v.Periods, func(a, b record.Share) int { return cmp.Compare(a.Traffic, b.Traffic) })
	c := &chart{First: first.Name, Last: last.Name, Peak: fmt.Sprintf("%s, in %s", v.amount(peak.Traffic), peak.Name)}
	start := periodNumber(first.Name)
	slots := periodNumber(last.Name) - start + 1
	for _, period := range v.Periods {
		const gap = 0.08 // of a slot, on each side
		height := 100 * period.Traffic / cmp.Or(peak.Traffic, 1)
		c.Columns = append(c.Columns, column{
			span: spanOf(periodNumber(period.Name)-start+gap, 1-2*gap, slots),
			Y:    fmt.Sprintf("%.2f%%", 100-height), Height: fmt.Sprintf("%.2f%%", height),
			Title: period.Name + ": " + v.amount(period.Traffic),
		})
	}
	return c
}

// periodNumber counts months, days or hours, whichever a label names.
func periodNumber(label string) float64 {
	const month, day, hour = "2006-01", "2006-01-02", "2006-01-02T15"
	start, _ := time.Parse(hour[:min(len(label), len(hour))], label) // the job has written it
	switch len(label) {
	case len(month):
		return float64(12*start.Year() + int(start.Month()))
	case len(day):
		return float64(start.Unix() / (24 * 60 * 60))
	}
	return float64(start.Unix() / (60 * 60))
}
