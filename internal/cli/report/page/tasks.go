package page

import (
	"cmp"
	"slices"

	"keyroute/internal/engine/record"
)

// taskSummary is the few tasks that a page shows, of the many that a job may have.
type taskSummary struct {
	Failed, Slowest []record.Task
	Loads           []load
	Timeline        timeline
}

// load is what one reducer was given.
type load struct {
	record.Task
	// All and Heaviest are the bars for its records, and for those of its heaviest key.
	All, Heaviest span
}

func summarize(job *record.Job) (summary taskSummary, err error) {
	var busiest []record.Task
	var end float64
	err = job.Tasks.Each(func(task record.Task) {
		if task.State == record.Failed && task.Stderr != "" {
			summary.Failed = append(summary.Failed, task)
		}
		task.Stderr = ""
		end = max(end, task.End())
		summary.Slowest = keepTop(summary.Slowest, task, shownTasks, slowestFirst)
		if task.Kind == record.Reduce {
			busiest = keepTop(busiest, task, shownReducers, busiestFirst)
		}
	})
	if err != nil {
		return summary, err
	}
	summary.Loads = loadsOf(busiest, job.Phases.Reduce.Tasks)
	summary.Timeline, err = newTimeline(job.Tasks, end)
	return summary, err
}

func slowestFirst(a, b record.Task) int { return cmp.Compare(b.Seconds, a.Seconds) }

func busiestFirst(a, b record.Task) int {
	return cmp.Or(cmp.Compare(b.RecordsIn, a.RecordsIn), cmp.Compare(a.Number, b.Number))
}

// keepTop adds a task to a sorted list, and cuts that to a length.
func keepTop(top []record.Task, task record.Task, length int, order func(a, b record.Task) int) []record.Task {
	place, _ := slices.BinarySearchFunc(top, task, order)
	top = slices.Insert(top, place, task)
	return top[:min(len(top), length)]
}

// loadsOf returns every reducer in order or, if they are many, the busiest.
func loadsOf(busiest []record.Task, reducers int) (loads []load) {
	if len(busiest) == 0 || busiest[0].RecordsIn == 0 {
		return nil
	}
	most := float64(busiest[0].RecordsIn)
	if reducers <= shownReducers {
		slices.SortFunc(busiest, func(a, b record.Task) int { return cmp.Compare(a.Number, b.Number) })
	}
	for _, task := range busiest {
		l := load{Task: task, All: spanOf(0, float64(task.RecordsIn), most)}
		if len(task.HeavyKeys) > 0 {
			l.Heaviest = spanOf(0, float64(task.HeavyKeys[0].Records), most)
		}
		loads = append(loads, l)
	}
	return loads
}
