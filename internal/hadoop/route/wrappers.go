package route

import (
	"slices"
	"strings"

	"keyroute/internal/hadoop/property"
	"keyroute/internal/text/quote"
)

// partitioner run puts a wrapper before a job's commands: PROGRAM WRAPPER FLAGS -- COMMAND. No name of
// a program can tell that from a user's own command. So the job says it, in property.Wrappers.

// Wrapper is the subcommand of partitioner that stands around a command. The empty one is none.
type Wrapper string

const (
	// Routes glues a route to each line of a mapper.
	Routes Wrapper = "route"
	// Unroutes takes it off for a combiner or reducer.
	Unroutes Wrapper = "unroute"
	// Writes stores a task's lines in place of Hadoop.
	Writes Wrapper = "write"
	// Passes only gives a command its own settings back.
	Passes Wrapper = "pass"
)

// Setting returns an entry for the property's list, such as mapper:route.
func (w Wrapper) Setting(role string) string { return role + ":" + string(w) }

// WrapperOf returns the wrapper of a job's mapper, combiner or reducer.
func WrapperOf(job property.Source, role string) Wrapper {
	for setting := range strings.SplitSeq(job.Word(property.Wrappers), ",") {
		if wrapper, found := strings.CutPrefix(setting, role+":"); found {
			return Wrapper(wrapper)
		}
	}
	return ""
}

// Unwrap cuts the words of a wrapped command into the wrapper's flags and the user's own command, which may be missing.
func (w Wrapper) Unwrap(words []string) (flags, own []string) {
	if w == "" || len(words) < 2 || words[1] != string(w) {
		return nil, nil
	}
	dashes := slices.Index(words, "--")
	if dashes < 2 {
		return words[2:], nil
	}
	return words[2:dashes], words[dashes+1:]
}

// KeyEnd is a separator that stands for nothing but the end of a key.
//
// In a job without a reducer, Hadoop writes each key and value as they are. With a wrapper
// as its reducer, it cuts each line again, and must cut where the key ended. So such
// a job gets KeyEnd for its reduce separators. Its combiner shares those, and must not see them.
const KeyEnd = "<keyroute:value>"

// PathVariable holds the PATH of -cmdenv. Streaming looks for a program on its own PATH, so the wrapper must keep that.
const PathVariable = "KEYROUTE_COMMAND_PATH"

// Restored is the NAME=VALUE of each variable that a wrapper gives back to its command. An empty value unsets.
type Restored []string

// OnlyRestores reads a wrapper's flags, and reports whether all of them are --env.
func OnlyRestores(flags []string) (restored Restored, only bool) {
	for pair := range slices.Chunk(flags, 2) {
		if len(pair) < 2 || pair[0] != "--env" {
			return nil, false
		}
		restored = append(restored, quote.Unescape(pair[1]))
	}
	return restored, true
}

// Apply changes the wrapper's variables into the command's.
func (r Restored) Apply(env []string) []string {
	var paths []string
	for _, variable := range env {
		if path, isPath := strings.CutPrefix(variable, PathVariable+"="); isPath {
			paths = append(paths, "PATH="+path)
		}
	}
	unset := func(name string) {
		env = slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") })
	}
	for _, setting := range r {
		name, value, _ := strings.Cut(setting, "=")
		unset(name)
		if value != "" {
			env = append(env, setting)
		}
	}
	if paths != nil {
		unset(PathVariable)
		unset("PATH")
		env = append(env, paths[len(paths)-1])
	}
	return env
}
