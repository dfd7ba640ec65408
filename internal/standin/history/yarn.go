package history

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"keyroute/internal/engine/record"
	"keyroute/internal/text/quote"
)

// ApplicationID returns YARN's name for a job.
func ApplicationID(jobID string) string { return strings.Replace(jobID, "job", "application", 1) }

func (s Store) findApplication(id string) *record.Job {
	number, isApplication := strings.CutPrefix(id, "application_")
	if !isApplication {
		return nil
	}
	return s.find("job_" + number)
}

var (
	allStates    = []string{"NEW", "NEW_SAVING", "SUBMITTED", "ACCEPTED", "RUNNING", "FINISHED", "FAILED", "KILLED"}
	activeStates = allStates[2:5]
)

// application is a job as YARN sees it. One whose tasks failed has still finished.
type application struct{ state, finalState, progress string }

func applicationOf(job *record.Job) application {
	switch job.State {
	case record.Running:
		return application{"RUNNING", "UNDEFINED", "0%"}
	case record.Killed:
		return application{"KILLED", "KILLED", "100%"}
	}
	return application{"FINISHED", stateName(job), "100%"}
}

func newFlags() *flag.FlagSet {
	flags := flag.NewFlagSet("yarn", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags
}

// Application answers yarn application on out, and returns its status.
func (s Store) Application(out io.Writer, args []string) (status int, err error) {
	flags := newFlags()
	list, id := flags.Bool("list", false, ""), flags.String("status", "", "")
	states, types := flags.String("appStates", strings.Join(activeStates, ","), ""), flags.String("appTypes", "", "")
	if flags.Parse(args) != nil || flags.NArg() > 0 || *list == (*id != "") {
		return statusRefused, fmt.Errorf("application %s: localrun has only -list [-appStates STATES] [-appTypes TYPES] and -status APPLICATION", strings.Join(args, " "))
	}
	if *list {
		return s.listApplications(out, cutList(*states), cutList(*types))
	}
	job := s.findApplication(*id)
	if job == nil {
		fmt.Fprintf(out, "Application with id '%s' doesn't exist in RM or Timeline Server.\n", quote.Line(*id))
		return statusRefused, nil
	}
	showApplication(out, job)
	return 0, nil
}

func cutList(text string) []string {
	return strings.FieldsFunc(strings.ToUpper(text), func(c rune) bool { return c == ',' || c == ' ' })
}

func (s Store) listApplications(out io.Writer, asked, types []string) (status int, err error) {
	for _, state := range asked {
		if state != "ALL" && !slices.Contains(allStates, state) {
			return statusRefused, fmt.Errorf("the application state %s is invalid: choose from ALL,%s", state, strings.Join(allStates, ","))
		}
	}
	states := slices.DeleteFunc(slices.Clone(allStates), func(state string) bool { return !slices.Contains(asked, state) && !slices.Contains(asked, "ALL") })
	jobs := slices.DeleteFunc(s.accepted(), func(job *record.Job) bool {
		return !slices.Contains(states, applicationOf(job).state) || len(types) > 0 && !slices.Contains(types, "MAPREDUCE")
	})
	const row = "%30s\t%20s\t%20s\t%10s\t%10s\t%18s\t%18s\t%15s\t%35s\n"
	fmt.Fprintf(out, "Total number of applications (application-types: [%s], states: [%s] and tags: []):%d\n", quote.Line(strings.Join(types, ", ")), strings.Join(states, ", "), len(jobs))
	fmt.Fprintf(out, row, "Application-Id", "Application-Name", "Application-Type", "User", "Queue", "State", "Final-State", "Progress", "Tracking-URL")
	for _, job := range jobs {
		a := applicationOf(job)
		fmt.Fprintf(out, row, ApplicationID(job.ID), quote.Line(job.Name), "MAPREDUCE", quote.Line(job.User), queue, a.state, a.finalState, a.progress, notApplicable)
	}
	return 0, nil
}

func secondsAfter(start time.Time, seconds float64) time.Time {
	return start.Add(time.Duration(seconds * float64(time.Second)))
}

func showApplication(out io.Writer, job *record.Job) {
	a, finish := applicationOf(job), secondsAfter(job.Started, job.Seconds).UnixMilli()
	if job.State == record.Running {
		finish = 0
	}
	const noResources = "0 MB-seconds, 0 vcore-seconds"
	fmt.Fprintln(out, "Application Report : ")
	for _, field := range [][2]any{
		{"Application-Id", ApplicationID(job.ID)}, {"Application-Name", quote.Line(job.Name)}, {"Application-Type", "MAPREDUCE"},
		{"User", quote.Line(job.User)}, {"Queue", queue}, {"Application Priority", 0},
		{"Start-Time", job.Started.UnixMilli()}, {"Finish-Time", finish},
		{"Progress", a.progress}, {"State", a.state}, {"Final-State", a.finalState},
		{"Tracking-URL", notApplicable}, {"RPC Port", -1}, {"AM Host", "localhost"},
		{"Aggregate Resource Allocation", noResources}, {"Aggregate Resource Preempted", noResources},
		{"Log Aggregation Status", "SUCCEEDED"}, {"Diagnostics", diagnostics(job)}, {"Unmanaged Application", false},
		{"Application Node Label Expression", "<Not set>"}, {"AM container Node Label Expression", "<DEFAULT_PARTITION>"},
		{"TimeoutType", "LIFETIME\tExpiryTime : UNLIMITED\tRemainingTime : -1seconds\n"},
	} {
		fmt.Fprintf(out, "\t%s : %v\n", field[0], field[1])
	}
}

// Logs answers yarn logs on out, and returns its status. A task has one log, its stderr.
func (s Store) Logs(out io.Writer, args []string) (status int, err error) {
	flags := newFlags()
	id, only := flags.String("applicationId", "", ""), flags.String("containerId", "", "")
	logType := flags.String("log_files", "ALL", "")
	flags.String("appOwner", "", "")
	if flags.Parse(args) != nil || *id == "" {
		return statusRefused, fmt.Errorf("logs %s: localrun has only -applicationId APPLICATION [-containerId CONTAINER] [-log_files stderr]", strings.Join(args, " "))
	}
	job := s.findApplication(*id)
	if job == nil {
		return statusRefused, fmt.Errorf("Could not locate application logs for %s", *id) //nolint:staticcheck // Hadoop's words
	}
	if types := cutList(strings.Join(append(flags.Args(), *logType), ",")); !slices.Contains(types, "ALL") && !slices.Contains(types, "STDERR") {
		return statusRefused, fmt.Errorf("localrun keeps only each task's stderr, and no %s", *logType)
	}
	number := 1 // the first container of a job is its master's
	err = job.Tasks.Each(func(task record.Task) {
		number++
		container := fmt.Sprintf("%s_01_%06d", strings.Replace(job.ID, "job", "container", 1), number)
		if *only == "" || *only == container {
			showLog(out, container, secondsAfter(job.Started, task.End()), task.Stderr)
		}
	})
	if err != nil {
		return statusRefused, err
	}
	return 0, nil
}

func showLog(out io.Writer, container string, modified time.Time, stderr string) {
	heading := "Container: " + container + " on localhost_8041"
	fmt.Fprintf(out, "%s\nLogAggregationType: AGGREGATED\n%s\nLogType:stderr\n", heading, strings.Repeat("=", len(heading)))
	fmt.Fprintf(out, "LogLastModifiedTime:%s\nLogLength:%d\nLogContents:\n", modified.Format(time.RubyDate), len(stderr))
	fmt.Fprintf(out, "%s\nEnd of LogType:stderr\n%s\n\n", quote.Lines(stderr), strings.Repeat("*", 71))
}
