package inprocess

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"keyroute/internal/engine/record"
	"keyroute/internal/engine/tally"
	"keyroute/internal/traffic/rows"
)

// largestShown is how many subscribers a page lists.
const largestShown = 10

// overview gathers the traffic of each period and of the largest subscribers, for the job's page.
//
// Keys arrive in order, so a subscriber's are together. Only the first and the last
// subscriber of a reduce task may have more in another. Those are joined at the end.
type overview struct {
	from, to   int // the values that are traffic
	hasPeriods bool
	// byFirstPart is set if all keys of a subscriber go to one part file. Otherwise each key is ranked by itself.
	byFirstPart bool

	periods, atEdges map[string]float64
	largest          []record.Share

	current []byte // the subscriber whose keys are arriving
	traffic float64
}

func (j *Job) newOverview(p *plan) *overview {
	from, to := j.trafficValues()
	return &overview{
		from: from, to: to, hasPeriods: j.Options.Per != "",
		byFirstPart: j.Options.IsCompound() && (j.Rules != nil || p.reducers == 1),
		periods:     map[string]float64{}, atEdges: map[string]float64{},
	}
}

func (o *overview) add(batch *tally.Batch) {
	var digits [16]byte
	for row := range batch.Len() {
		key := batch.Key(row, &digits)
		var traffic float64
		for _, column := range batch.Values[o.from:o.to] {
			traffic += float64(column[row])
		}
		if o.hasPeriods {
			o.periods[string(key[bytes.LastIndexByte(key, rows.KeyJoiner)+1:])] += traffic
		}
		if o.byFirstPart {
			key = rows.FirstPart(key)
		}
		if !bytes.Equal(key, o.current) {
			o.endSubscriber(len(o.atEdges) == 0)
			o.current = append(o.current[:0], key...)
		}
		o.traffic += traffic
	}
}

func (o *overview) endSubscriber(isAtEdge bool) {
	switch {
	case o.current == nil:
	case isAtEdge:
		o.atEdges[string(o.current)] += o.traffic
	case len(o.largest) < largestShown || o.traffic > o.largest[largestShown-1].Traffic:
		o.rank(record.Share{Name: string(o.current), Traffic: o.traffic})
	}
	o.traffic = 0
}

func (o *overview) rank(share record.Share) {
	o.largest = append(o.largest, share)
	slices.SortFunc(o.largest, func(a, b record.Share) int {
		return cmp.Or(cmp.Compare(b.Traffic, a.Traffic), cmp.Compare(a.Name, b.Name))
	})
	o.largest = o.largest[:min(len(o.largest), largestShown)]
}

// join adds the overview of a reduce task that has ended.
func (o *overview) join(task *overview) {
	task.endSubscriber(true)
	for name, traffic := range task.periods {
		o.periods[name] += traffic
	}
	for name, traffic := range task.atEdges {
		o.atEdges[name] += traffic
	}
	for _, share := range task.largest {
		o.rank(share)
	}
}

// describe completes a record. unit is how many of the summed numbers make one.
func (o *overview) describe(traffic *record.Traffic, unit float64) {
	for name, sum := range o.atEdges {
		o.rank(record.Share{Name: name, Traffic: sum})
	}
	for _, share := range o.largest {
		name := strings.ReplaceAll(share.Name, string(rows.KeyJoiner), " ")
		traffic.Largest = append(traffic.Largest, record.Share{Name: name, Traffic: share.Traffic / unit})
	}
	for name, sum := range o.periods {
		traffic.Periods = append(traffic.Periods, record.Share{Name: name, Traffic: sum / unit})
	}
	slices.SortFunc(traffic.Periods, func(a, b record.Share) int { return cmp.Compare(a.Name, b.Name) })
}
