// Package record is what is known of a job that has run: for its summary, its report and the history of a script.
//
// Its JSON form is stored and read by users' tools. docs/testing-jobs.md describes it.
package record

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"keyroute/internal/text/secret"
)

// State is how far a job or a task has come.
type State string

// A job or task is Killed if a signal, or another task's failure, has stopped it.
const (
	Running   State = "running"
	Succeeded State = "succeeded"
	Failed    State = "failed"
	Killed    State = "killed"
)

// Job describes a job, or as much of it as ran before a failure.
type Job struct {
	ID      string    `json:"id,omitempty"` // empty until the job is accepted
	Name    string    `json:"name"`
	User    string    `json:"user,omitempty"`
	Options []string  `json:"options"`
	Output  string    `json:"output,omitempty"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`

	State     State  `json:"state"`
	Succeeded bool   `json:"succeeded"` // and passed its tests
	Error     string `json:"error,omitempty"`
	Replay    string `json:"replay,omitempty"` // the command that runs the failed task alone

	Maps           int      `json:"maps"`
	Reducers       int      `json:"reducers"`
	Phases         Phases   `json:"phases"`
	SlowestTask    *Slowest `json:"slowest_task"`
	CommandSeconds float64  `json:"command_cpu_seconds"`
	OwnSeconds     float64  `json:"localrun_cpu_seconds"`
	CommandShare   float64  `json:"command_share"`
	Advice         []string `json:"advice"`
	Warnings       []string `json:"warnings"`
	Checked        []string `json:"checked,omitempty"` // the variations that it has passed

	Counters       map[string]map[string]int64 `json:"counters"`
	SpilledBytes   int64                       `json:"spilled_bytes"`
	ReducerRecords []int64                     `json:"records_per_reducer"`
	Parts          []Part                      `json:"parts"`
	Shipped        map[string]string           `json:"shipped,omitempty"` // the path of each file, by that of the tasks' copy
	Groups         []Group                     `json:"groups,omitempty"`
	Totals         Totals                      `json:"totals,omitempty"`
	Inputs         []Input                     `json:"inputs,omitempty"`
	Traffic        *Traffic                    `json:"-"`
	Tasks          Tasks                       `json:"-"` // WriteJSON adds them

	// The rest say how a running job is recorded.

	// KeepsTasks asks for Tasks. Without it they count only in the sums.
	KeepsTasks bool `json:"-"`
	// Secrets starts with those of the options and the environment.
	Secrets *secret.Set `json:"-"`
	// Reword, if it is set, changes localrun's own messages and the names of the splits.
	Reword func(string) string `json:"-"`

	load func() *Job // set in an Outline
}

// Part is a file of the job's output.
type Part struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
}

// Start returns the record of a job that starts now.
func Start(name string, options []string) *Job {
	// Each list starts empty, not nil, so that a reader meets [] and not null.
	return &Job{
		Name: name, Options: options, Started: time.Now(), State: Running, Secrets: secret.Collect(options),
		Advice: []string{}, Warnings: []string{}, Counters: map[string]map[string]int64{},
		ReducerRecords: []int64{}, Parts: []Part{},
	}
}

// End notes how the job has ended. err is its failure, or nil.
func (j *Job) End(err error) {
	j.Seconds = time.Since(j.Started).Seconds()
	j.State, j.Succeeded = stateAfter(err), err == nil
	if err != nil {
		j.Error = err.Error()
	}
	j.hideSecrets()
}

// Outline returns only how a job has ended, so that thousands take little memory. load reads the whole record again.
func (j *Job) Outline(load func() *Job) *Job {
	return &Job{
		ID: j.ID, Name: j.Name, Output: j.Output, Started: j.Started, Seconds: j.Seconds,
		State: j.State, Succeeded: j.Succeeded, Warnings: j.Warnings, load: load,
	}
}

// Whole returns the record of which j is the Outline, or else j.
func (j *Job) Whole() *Job {
	if j.load == nil {
		return j
	}
	return j.load()
}

// Count adds to a counter.
func (j *Job) Count(group, name string, amount int64) {
	if j.Counters[group] == nil {
		j.Counters[group] = map[string]int64{}
	}
	j.Counters[group][name] += amount
}

// CounterGroup is some counters, in the order of their names.
type CounterGroup struct {
	Name     string
	Counters []Counter
}

// Counter is a counter's total.
type Counter struct {
	Name  string
	Value int64
}

// CounterGroups lists the counters: first the groups that are named, and then the others by name.
func (j *Job) CounterGroups(first ...string) (groups []CounterGroup) {
	rank := func(group string) uint { return uint(slices.Index(first, group)) } // -1 comes last
	byRank := func(a, b string) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(j.Counters), byRank) {
		group := CounterGroup{Name: name}
		for _, counter := range slices.Sorted(maps.Keys(j.Counters[name])) {
			group.Counters = append(group.Counters, Counter{counter, j.Counters[name][counter]})
		}
		groups = append(groups, group)
	}
	return groups
}
