package record

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
)

// Script describes a command that localrun exec has run.
type Script struct {
	Command []string  `json:"command"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	Status  int       `json:"status"` // the command's own

	Succeeded    bool          `json:"succeeded"` // and so did every job and expectation
	Jobs         []*Job        `json:"-"`         // their outlines; WriteJSON adds them whole
	Expectations []Expectation `json:"expectations"`
}

// Expectation is the verdict on one path that a script was to write.
type Expectation struct {
	Path   string `json:"path"`
	Golden string `json:"golden"`
	Error  string `json:"error,omitempty"`
}

// JobsSucceeded reports whether every job ran to its end and passed its check.
func (s *Script) JobsSucceeded() bool {
	return !slices.ContainsFunc(s.Jobs, func(job *Job) bool { return !job.Succeeded })
}

// Verdict says in a few words how the job has ended.
func (j *Job) Verdict() string {
	switch {
	case j.Succeeded:
		return "succeeded"
	case j.State == Succeeded:
		return "failed its check"
	case j.State == Running:
		return "was still running"
	case j.State == Killed:
		return "was stopped"
	}
	return "failed"
}

// Troubles counts the jobs that did not go well, as in "of 3 jobs, 1 failed and 2 drew a warning". It returns "" if all did.
func (s *Script) Troubles() string {
	const warned = "drew a warning"
	counts := map[string]int{}
	for _, job := range s.Jobs {
		if !job.Succeeded {
			counts[job.Verdict()]++
		}
		if len(job.Warnings) > 0 {
			counts[warned]++
		}
	}
	var troubles []string
	for _, verdict := range []string{"failed", "failed its check", "was stopped", "was still running", warned} {
		if count := counts[verdict]; count > 0 {
			if count > 1 {
				verdict = strings.NewReplacer("its", "their", "was", "were").Replace(verdict)
			}
			troubles = append(troubles, fmt.Sprint(count, " ", verdict))
		}
	}
	if troubles == nil {
		return ""
	}
	return fmt.Sprintf("of %s, %s", english.Plural(len(s.Jobs), "job", ""), english.WordSeries(troubles, "and"))
}
