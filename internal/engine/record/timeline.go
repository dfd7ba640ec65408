package record

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"keyroute/internal/disk/scratch"
)

// A job may have a million tasks, each with its stderr, and that would not fit in its memory. So a task
// is added to the job's sums as soon as it ends. If anyone will read it, it then waits in a temporary file.

// Timeline times tasks that run at once, and adds them to a job's record.
type Timeline struct {
	Job *Job // nil records nothing

	mu      sync.Mutex
	divided map[int]*Task // the reduce tasks that run as several ranges, by number
	log     scratch.Log
	kept    []keptTask
	err     error // of the log
}

type keptTask struct {
	start float64
	span  scratch.Span
}

// Run times work, which may fill in more of the task.
func (l *Timeline) Run(ctx context.Context, task *Task, work func() error) error {
	if l.Job == nil {
		return work()
	}
	task.Start = time.Since(l.Job.Started).Seconds()
	err := work()
	task.Seconds = time.Since(l.Job.Started).Seconds() - task.Start
	task.State = stateAfter(err)
	if err != nil && errors.Is(err, context.Cause(ctx)) {
		task.State = Killed
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.Job.Phases.of(task).addTime(task)
	if task.IsRange {
		l.addRange(*task)
	} else {
		l.addWhole(*task)
	}
	return err
}

func (l *Timeline) addRange(task Task) {
	if whole := l.divided[task.Number]; whole != nil {
		whole.join(task)
		return
	}
	if l.divided == nil {
		l.divided = map[int]*Task{}
	}
	l.divided[task.Number] = &task
}

func (l *Timeline) addWhole(task Task) {
	job := l.Job
	phase := job.Phases.of(&task)
	phase.Tasks++
	phase.RecordsIn += task.RecordsIn
	if task.isBusierThan(&phase.Busiest) {
		phase.Busiest = task
	}
	if job.SlowestTask == nil || task.Seconds > job.SlowestTask.Seconds {
		job.SlowestTask = &Slowest{job.ownText(task.String()), task.Seconds}
	}
	if job.KeepsTasks && l.err == nil {
		l.err = l.keep(job.withoutSecrets(task))
	}
}

func (l *Timeline) keep(task Task) error {
	encoded, err := json.Marshal(task)
	if err != nil {
		return err
	}
	span, err := l.log.Add(encoded)
	l.kept = append(l.kept, keptTask{task.Start, span})
	return err
}

// End completes the job's record, once no task is running.
func (l *Timeline) End() {
	if l.Job == nil {
		return
	}
	for _, task := range l.divided {
		l.addWhole(*task)
	}
	slices.SortFunc(l.kept, func(a, b keptTask) int { return cmp.Compare(a.start, b.start) })
	l.Job.Tasks = l.eachKept
}

func (l *Timeline) eachKept(use func(encoded []byte) error) error {
	if l.err != nil {
		return l.err
	}
	for _, task := range l.kept {
		encoded, err := l.log.Read(task.span)
		if err != nil {
			return err
		}
		if err := use(encoded); err != nil {
			return err
		}
	}
	return nil
}
