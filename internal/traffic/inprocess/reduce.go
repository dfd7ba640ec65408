package inprocess

import (
	"context"
	"io"
	"sync"

	"keyroute/internal/engine/record"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/engine/tally"
	"keyroute/internal/traffic"
	"keyroute/internal/traffic/rows"
)

// reduce is the reduce phase. Its tasks run at the same time, and several may share a part.
type reduce struct {
	job  *Job
	plan *plan
	sums *sums
	// groupByKey finds a group by its name. It is nil unless the keys are groups.
	groupByKey map[string]int

	mu      sync.Mutex
	summary Summary
}

func (j *Job) newReduce(p *plan, sums *sums) *reduce {
	r := &reduce{job: j, plan: p, sums: sums}
	for partition := range p.reducers {
		r.summary.Parts = append(r.summary.Parts, Part{Name: p.parts.FileName(partition)})
	}
	if j.HasPage {
		r.summary.overview = j.newOverview(p)
	}
	if j.Rules == nil || !j.SumGroups {
		return r
	}
	if j.Options.ByGroup != nil {
		r.groupByKey = map[string]int{}
	}
	for i, group := range j.Rules.Groups {
		r.summary.Groups = append(r.summary.Groups, record.Group{Name: group.Name})
		if r.groupByKey != nil {
			r.groupByKey[string(j.Options.ByGroup.Name(i))] = i
		}
	}
	return r
}

// run is a reduce task.
func (r *reduce) run(ctx context.Context, partition int, in *shuffle.Merge, out io.Writer) error {
	task := &record.Task{Kind: record.Reduce, Number: partition, IsRange: in.Slice().IsRange()}
	return r.job.Timeline.Run(ctx, task, func() error { return r.sum(ctx, task, in, out) })
}

func (r *reduce) sum(ctx context.Context, task *record.Task, in *shuffle.Merge, out io.Writer) error {
	j, partition := r.job, task.Number
	counted := &countingWriter{Writer: out}
	totals := traffic.NewTotals(&j.Format, &r.plan.schema, r.sums.resources.TaskMemory()/2, counted)
	defer totals.Close()
	var summed rows.ControlTotals
	var seen *overview
	if j.HasPage {
		seen = j.newOverview(r.plan)
	}
	err := r.sums.read(ctx, partition, in, func(batch *tally.Batch) error {
		if r.summary.Groups != nil {
			r.sumGroups(batch)
		}
		if seen != nil {
			seen.add(batch)
		}
		summed.AddColumns(batch.Values)
		task.RecordsIn += int64(batch.Len())
		return totals.AddBatch(batch)
	})
	if err != nil {
		return err
	}
	if err := totals.Finish(ctx); err != nil {
		return err
	}
	task.RecordsOut = totals.Lines
	r.mu.Lock()
	defer r.mu.Unlock()
	r.summary.summed.Add(summed)
	r.summary.keys += task.RecordsIn
	if seen != nil {
		r.summary.overview.join(seen)
	}
	part := &r.summary.Parts[partition]
	if part.Bytes == 0 && counted.bytes > 0 {
		part.Bytes = int64(len(r.plan.parts.Header))
	}
	part.Keys += totals.Lines
	part.Bytes += counted.bytes
	return nil
}

// sumGroups adds a batch to the summary. Neighbouring keys mostly share their group, so it adds a run at a time.
func (r *reduce) sumGroups(batch *tally.Batch) {
	var digits [16]byte
	var run groupRun
	from, to := r.job.trafficValues()
	for row := range batch.Len() {
		group, unmatched := r.groupOf(batch.Key(row, &digits))
		if group != run.group {
			r.addRun(run)
			run = groupRun{group: group}
		}
		run.keys++
		if unmatched {
			run.unmatched++
		}
		for _, column := range batch.Values[from:to] {
			run.traffic += float64(int64(column[row]))
		}
	}
	r.addRun(run)
}

func (r *reduce) groupOf(key []byte) (group int, unmatched bool) {
	if r.job.Options.IsCompound() {
		key = rows.FirstPart(key)
	}
	if r.groupByKey != nil {
		return r.groupByKey[string(key)], false
	}
	rules := r.job.Rules
	group = rules.Partition(key)
	return group, group == rules.Rest && rules.Unmatched(key)
}

// groupRun sums neighbouring keys of one group.
type groupRun struct {
	group           int
	keys, unmatched int64
	traffic         float64
}

func (r *reduce) addRun(run groupRun) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.summary.Groups[run.group].Keys += run.keys
	r.summary.Groups[run.group].Traffic += run.traffic
	r.summary.Unmatched += run.unmatched
}

type countingWriter struct {
	io.Writer
	bytes int64
}

func (w *countingWriter) Write(data []byte) (int, error) {
	w.bytes += int64(len(data))
	return w.Writer.Write(data)
}
