package record

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"keyroute/internal/process"
)

// The kinds of task.
const (
	Map    = "map"
	Reduce = "reduce"
)

// Task describes a task that has started.
type Task struct {
	Kind    string `json:"kind"`
	Number  int    `json:"number"`
	Attempt string `json:"attempt,omitempty"`
	Split   string `json:"split,omitempty"`
	State   State  `json:"state"`

	Start   float64 `json:"start_seconds"` // since the job started
	Seconds float64 `json:"seconds"`

	RecordsIn  int64  `json:"records_in"`
	RecordsOut int64  `json:"records_out"`
	PeakBytes  int64  `json:"peak_memory_bytes,omitempty"` // of its commands; one that is quick and small is not measured
	HeavyKeys  []Key  `json:"heaviest_keys,omitempty"`
	Stderr     string `json:"stderr,omitempty"`

	// IsRange marks one of several tasks that share a partition. The record joins them into one.
	IsRange bool `json:"-"`
}

// Tasks reads a job's tasks from where they are stored, in the order of their start. It calls use with the JSON of each.
type Tasks func(use func(encoded []byte) error) error

// EachEncoded calls t. The nil Tasks has none.
func (t Tasks) EachEncoded(use func(encoded []byte) error) error {
	if t == nil {
		return nil
	}
	return t(use)
}

// Each calls use with each task.
func (t Tasks) Each(use func(Task)) error {
	return t.EachEncoded(func(encoded []byte) error {
		var task Task
		if err := json.Unmarshal(encoded, &task); err != nil {
			return err
		}
		use(task)
		return nil
	})
}

// HeavyKeysKept is how many of its heaviest keys a task lists.
const HeavyKeysKept = 3

// Key is a key, and how many records a reducer was given for it.
type Key struct {
	Key     string `json:"key"`
	Records int64  `json:"records"`
	// Range is where the key's range of its partition starts. Of two keys with equal records, the earlier is listed.
	Range string `json:"-"`
}

// Name is short, as in "map 3".
func (t *Task) Name() string { return fmt.Sprintf("%s %d", t.Kind, t.Number) }

// String is the name, with a map task's split.
func (t *Task) String() string {
	if t.Split == "" {
		return t.Name()
	}
	return fmt.Sprintf("%s (%s)", t.Name(), t.Split)
}

// End returns when the task ended, in seconds since the job started.
func (t *Task) End() float64 { return t.Start + t.Seconds }

// Phases is how long the tasks of each kind took.
type Phases struct {
	Map    Phase `json:"map"`
	Reduce Phase `json:"reduce"`
}

// Phase is how long the tasks of one kind took.
type Phase struct {
	Tasks   int     `json:"tasks"`
	Seconds float64 `json:"seconds"` // from the start of the first to the end of the last

	RecordsIn int64 `json:"-"`
	Busiest   Task  `json:"-"` // the task that was given the most records

	start, end, taskSeconds float64
}

func (p *Phases) of(task *Task) *Phase {
	if task.Kind == Map {
		return &p.Map
	}
	return &p.Reduce
}

func (p *Phase) addTime(task *Task) {
	if p.end == 0 {
		p.start = task.Start
	}
	p.start, p.end = min(p.start, task.Start), max(p.end, task.End())
	p.Seconds = p.end - p.start
	p.taskSeconds += task.Seconds
}

// BusyCores returns how many of the tasks ran at once, on average.
func (p *Phase) BusyCores() float64 { return p.taskSeconds / max(p.Seconds, 1e-9) }

// Slowest names the task that took longest.
type Slowest struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

func stateAfter(err error) State {
	switch {
	case err == nil:
		return Succeeded
	case errors.As(err, new(process.Interrupt)):
		return Killed
	}
	return Failed
}

func (t *Task) isBusierThan(other *Task) bool {
	if t.RecordsIn == other.RecordsIn {
		return t.Number < other.Number
	}
	return t.RecordsIn > other.RecordsIn
}

// join adds another range of the same partition.
func (t *Task) join(other Task) {
	end := max(t.End(), other.End())
	t.Start = min(t.Start, other.Start)
	t.Seconds = end - t.Start
	t.RecordsIn += other.RecordsIn
	t.RecordsOut += other.RecordsOut
	if t.State == Succeeded || other.State == Failed {
		t.State = other.State
	}
	keys := slices.Concat(t.HeavyKeys, other.HeavyKeys)
	slices.SortStableFunc(keys, func(a, b Key) int { return cmp.Or(cmp.Compare(b.Records, a.Records), cmp.Compare(a.Range, b.Range)) })
	t.HeavyKeys = keys[:min(len(keys), HeavyKeysKept)]
}
