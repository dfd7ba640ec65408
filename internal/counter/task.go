package counter

import (
	"os"
	"strings"
	"time"
)

// EnvName returns the variable in which a task finds a job property.
func EnvName(property string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' {
			return r
		}
		return '_'
	}, property)
}

// Property returns a property of the job that this process is a task of, or "".
func Property(name string) string { return os.Getenv(EnvName(name)) }

// InJob reports whether this process is a task of a Streaming job.
func InJob() bool {
	return Property("mapreduce.job.reduces") != "" || Property("mapreduce.task.id") != "" || Property("mapreduce.job.id") != ""
}

// Heartbeat returns a function to call while work goes on. In a job, it reports
// the task's status every few seconds, so that the task is not timed out.
func Heartbeat(status func() string) func() {
	if !InJob() {
		return func() {}
	}
	var last time.Time
	return func() {
		if time.Since(last) > 5*time.Second {
			last = time.Now()
			Status(os.Stderr, status())
		}
	}
}
