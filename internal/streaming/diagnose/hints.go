// Package diagnose explains why a job's commands cannot start, have failed, or would fail on a cluster.
// There, all of these end as "subprocess failed with code N".
package diagnose

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/program"
	"keyroute/internal/streaming/child"
	"keyroute/internal/streaming/workspace"
	"keyroute/internal/text/lazy"
)

// Job is a job whose files have been shipped.
type Job struct {
	*jobconf.Job
	Files     []input.File
	Workspace *workspace.Workspace
	// PrivateDirs is false if tasks work in the current folder.
	PrivateDirs bool
	// CheckChange, if it is set, may forbid making a program executable.
	CheckChange func(path string) error
	// FindPrograms sets these: each command's program, and the one that it starts if it is a wrapper.
	Programs, Wrapped map[*jobconf.Command]program.Program
}

// Hints returns the likely mistakes behind a command's failure. tail is the end of its stderr.
func (j *Job) Hints(command *jobconf.Command, failure *child.Failure, tail []string, inPrivateDir bool) []string {
	hints := []string{"", command.ShellSyntax(), j.CRLFHint(command), j.grepHint(command, failure, tail)}
	if inPrivateDir {
		stderr := strings.Join(tail, "\n")
		mayBeCause := func(link string) bool {
			return strings.Contains(stderr, path.Base(link)) || notFound().MatchString(stderr)
		}
		hints[0] = cmp.Or(j.missingFileHint(tail), j.zippedLinkHint(mayBeCause))
	}
	return slices.DeleteFunc(hints, func(hint string) bool { return hint == "" })
}

// MachineHint explains a failure that this machine's disks caused, or returns "". stage holds the unfinished output.
func (j *Job) MachineHint(failure *child.Failure, tail []string, stage string) string {
	text := strings.ToLower(failure.What + "\n" + strings.Join(tail, "\n"))
	says := func(phrase string) bool { return strings.Contains(text, phrase) }
	switch {
	case says(syscall.ENOSPC.Error()) || says(syscall.EDQUOT.Error()):
		return j.fullDiskHint(stage)
	case (says(syscall.EACCES.Error()) || says("failed to map segment")) && !j.Workspace.CanExecute():
		return noexecHint()
	}
	return ""
}

func (j *Job) ships(name string) bool {
	return slices.ContainsFunc(j.Shipped, func(item jobconf.ShippedFile) bool { return item.Name == name })
}

func noexecHint() string {
	return fmt.Sprintf("tasks keep their files in %s, which is mounted noexec: set TMPDIR to a folder where programs can run", os.TempDir())
}

// notFound matches the ways in which programs say that a file is missing.
var notFound = lazy.Regexp(`(?i)no such file|not found|not exist|(cannot|can't|could not|couldn't|unable to|failed to) (open|find|read|locate|load)|no module named`)

// missingFileHint explains a file that stderr says is missing and that the task cannot see, or returns "".
func (j *Job) missingFileHint(tail []string) string {
	var names []string
	for _, line := range tail {
		if !notFound().MatchString(line) {
			continue
		}
		words := wordsOf(line)
		names = append(names, words...)
		if strings.Contains(line, "No module named") {
			module, _, _ := strings.Cut(words[len(words)-1], ".")
			if j.ships(module+".py") || j.ships(module) {
				return module + " is shipped, but as a link to a folder of its own, so Python does not find it beside the script: pass -cmdenv PYTHONPATH=."
			}
			if hint := j.buriedModuleHint(module); hint != "" {
				return hint
			}
			names = append(names, module+".py")
		}
	}
	for _, name := range names {
		if hint := j.misplacedHint(name); hint != "" {
			return hint
		}
		if shipped := j.shippedName(name); shipped != "" {
			return fmt.Sprintf("%s is shipped as %s, and the task sees only that name: use it", name, shipped)
		}
		if j.isUnshipped(name) {
			return name + " is here but is not shipped, so the task cannot see it: add it to -files"
		}
	}
	return ""
}
