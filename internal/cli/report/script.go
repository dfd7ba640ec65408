package report

import (
	"fmt"
	"strconv"
	"strings"

	"keyroute/internal/engine/record"
	"keyroute/internal/streaming"
)

// Script sums up the jobs of a script that failed or drew a warning, and what it did not write as expected.
// A script's own output may have buried all of that. If there is nothing to say, it says nothing.
func (d *Display) Script(script *record.Script) {
	if headline := script.Troubles(); headline != "" {
		d.Printf("summary: %s", headline)
	}
	// A loop of jobs repeats its warnings, so each is given once, with the numbers of its jobs.
	var warnings []string
	warned := map[string][]string{}
	for i, job := range script.Jobs {
		if !job.Succeeded {
			d.Printf("%s", describeFailure(i+1, job.Whole()))
		}
		for _, warning := range job.Warnings {
			if warned[warning] == nil {
				warnings = append(warnings, warning)
			}
			warned[warning] = append(warned[warning], strconv.Itoa(i+1))
		}
	}
	for _, warning := range warnings {
		d.Printf("job %s: warning: %s", strings.Join(warned[warning], ", "), warning)
	}
	for _, expectation := range script.Expectations {
		if expectation.Error != "" {
			d.Printf("%s: %s", expectation.Path, expectation.Error)
		}
	}
}

func describeFailure(number int, job *record.Job) string {
	text := fmt.Sprintf("job %d %s", number, job.Verdict())
	if job.Output != "" {
		text += ", for -output " + job.Output
	}
	if job.ID != "" {
		text += " (" + job.ID + ")"
	}
	if job.Error != "" {
		text += "\n" + job.Error
	}
	if job.Replay != "" {
		text += "\n" + streaming.ReplayIntro + "\n" + job.Replay
	}
	return text
}
