// Package taskenv reads the job properties that Streaming gives a task as environment variables.
package taskenv

import (
	"os"
	"strings"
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
