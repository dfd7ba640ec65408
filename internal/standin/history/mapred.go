package history

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"keyroute/internal/engine/record"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/text/quote"
)

const (
	// statusRefused is Hadoop's status for bad usage, and for a job that it does not know.
	statusRefused = 255
	queue         = "root.default"
	notApplicable = "N/A"
)

// Job answers mapred job on out, and returns its status.
func (s Store) Job(out io.Writer, args []string) (status int, err error) {
	switch {
	case slices.Equal(args, []string{"-list"}), slices.Equal(args, []string{"-list", "all"}):
		jobs := slices.DeleteFunc(s.accepted(), func(job *record.Job) bool { return len(args) == 1 && job.State != record.Running })
		listJobs(out, jobs)
		return 0, nil
	case len(args) == 2 && args[0] == "-status", len(args) == 4 && args[0] == "-counter":
	default:
		return statusRefused, fmt.Errorf("job %s: localrun has only -list [all], -status JOB and -counter JOB GROUP NAME", strings.Join(args, " "))
	}
	if !strings.HasPrefix(args[1], "job_") {
		return 1, fmt.Errorf("JobId string : %s is not properly formed", args[1]) //nolint:staticcheck // Hadoop's words
	}
	switch job := s.find(args[1]); {
	case job == nil:
		fmt.Fprintln(out, "Could not find job", quote.Line(args[1]))
	case args[0] == "-status":
		showJob(out, job)
		return 0, nil
	case !hasCounters(job):
		fmt.Fprintln(out, "Counters not available for retired job", job.ID)
	default:
		fmt.Fprintln(out, counterValue(job, args[2], args[3]))
		return 0, nil
	}
	return statusRefused, nil
}

func stateName(job *record.Job) string { return strings.ToUpper(string(job.State)) }

// hasCounters is false for a job that has failed, since the history server drops those.
func hasCounters(job *record.Job) bool {
	return job.State == record.Succeeded || job.State == record.Running
}

func listJobs(out io.Writer, jobs []*record.Job) {
	const row = "%23s\t%40s\t%10s\t%14v\t%12s\t%12s\t%10s\t%15s\t%15s\t%8s\t%8s\t%10s\t%10s\n"
	fmt.Fprintf(out, "Total jobs:%d\n", len(jobs))
	fmt.Fprintf(out, row, "JobId", "JobName", "State", "StartTime", "UserName", "Queue", "Priority", "UsedContainers", "RsvdContainers", "UsedMem", "RsvdMem", "NeededMem", "AM info")
	for _, job := range jobs {
		const na = notApplicable
		name := fmt.Sprintf("%.40s", quote.Line(job.Name))
		fmt.Fprintf(out, row, job.ID, name, stateName(job), job.Started.UnixMilli(), quote.Line(job.User), queue, "DEFAULT", na, na, na, na, na, na)
	}
}

func showJob(out io.Writer, job *record.Job) {
	fmt.Fprintf(out, "\nJob: %s\nJob File: %s\nJob Tracking URL : %[2]s\nUber job : false\n", job.ID, notApplicable)
	fmt.Fprintf(out, "Number of maps: %d\nNumber of reduces: %d\n", job.Maps, job.Reducers)
	fmt.Fprintf(out, "map() completion: %s\nreduce() completion: %s\n", completion(job, job.Phases.Map), completion(job, job.Phases.Reduce))
	fmt.Fprintf(out, "Job state: %s\nretired: false\nreason for failure:  %s\n", stateName(job), diagnostics(job))
	if hasCounters(job) {
		fmt.Fprintln(out, FormatCounters(job))
	} else {
		fmt.Fprintln(out, "Counters not available. Job is retired.")
	}
}

// completion is 1.0 for a phase that is over, even by a failure.
func completion(job *record.Job, phase record.Phase) string {
	if phase.Tasks > 0 || job.State == record.Succeeded {
		return "1.0"
	}
	return "0.0"
}

// diagnostics returns the first line of a job's failure. To Hadoop, a failed check is none.
func diagnostics(job *record.Job) string {
	if job.State == record.Succeeded {
		return ""
	}
	line, _, _ := strings.Cut(job.Error, "\n")
	return quote.Line(line)
}

const launchedGroup = "Job Counters "

func launched(job *record.Job) record.CounterGroup {
	group := record.CounterGroup{Name: launchedGroup, Counters: []record.Counter{{Name: "Launched map tasks", Value: int64(job.Maps)}}}
	if job.Reducers > 0 {
		group.Counters = append(group.Counters, record.Counter{Name: "Launched reduce tasks", Value: int64(job.Reducers)})
	}
	return group
}

// FormatCounters lists a job's counters as Hadoop does, with its own first.
func FormatCounters(job *record.Job) string {
	var text strings.Builder
	count := 0
	for _, group := range slices.Insert(job.CounterGroups(counter.Framework), 0, launched(job)) {
		fmt.Fprintf(&text, "\n\t%s", quote.Line(group.Name))
		for _, c := range group.Counters {
			fmt.Fprintf(&text, "\n\t\t%s=%d", quote.Line(c.Name), c.Value)
			count++
		}
	}
	return fmt.Sprintf("Counters: %d%s", count, &text)
}

// counterValue finds Hadoop's own counters only by their names in Java, as Hadoop does. An unknown counter is 0.
func counterValue(job *record.Job, group, name string) int64 {
	switch group {
	case counter.Framework:
		return 0
	case "org.apache.hadoop.mapreduce.TaskCounter", "org.apache.hadoop.mapred.Task$Counter":
		for shown, value := range job.Counters[counter.Framework] {
			if strings.ToUpper(strings.ReplaceAll(shown, " ", "_")) == name {
				return value
			}
		}
	case "org.apache.hadoop.mapreduce.JobCounter", "org.apache.hadoop.mapred.JobInProgress$Counter":
		return map[string]int64{"TOTAL_LAUNCHED_MAPS": int64(job.Maps), "TOTAL_LAUNCHED_REDUCES": int64(job.Reducers)}[name]
	}
	return job.Counters[group][name]
}
