package diagnose

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/program"
)

// This file explains the files that a job names and that its tasks would not find on a cluster.

// wordsOf cuts an argument or a message into the words that could be file names.
func wordsOf(text string) []string {
	isBreak := func(c rune) bool { return strings.ContainsRune(" \t'\"`:=,;()<>|", c) }
	return strings.FieldsFunc(text, isBreak)
}

// isUnshipped reports whether name is a file in the caller's folder that would not be in a task's.
func (j *Job) isUnshipped(name string) bool {
	return !filepath.IsAbs(name) && program.IsFile(name) && !program.IsFile(fspath.Join(j.Workspace.Shipped(), name))
}

// shippedName returns the name under which the file at path is shipped, if a task would not find it by path.
func (j *Job) shippedName(path string) string {
	if filepath.IsAbs(path) || program.IsFile(fspath.Join(j.Workspace.Shipped(), path)) {
		return ""
	}
	for _, item := range j.Shipped {
		if !item.Unpack && filepath.Base(item.Path) == filepath.Base(path) && item.Name != fspath.Clean(path) {
			return item.Name
		}
	}
	return ""
}

// notInTaskDir explains why a task would not find a program or script.
func (j *Job) notInTaskDir(kind, name string) error {
	leadsToIt := func(link string) bool { return strings.HasPrefix(path.Clean(name), link+"/") }
	if hint := cmp.Or(j.misplacedHint(name), j.zippedLinkHint(leadsToIt)); hint != "" {
		return errors.New(hint)
	}
	if shipped := j.shippedName(name); shipped != "" {
		return fmt.Errorf("the %s %s is shipped as %s: use that name in the command", kind, name, shipped)
	}
	if program.IsFile(name) {
		return fmt.Errorf("the %s %s is here but is not shipped, so a task cannot see it: add it to -files, and call it %s", kind, name, filepath.Base(name))
	}
	return fmt.Errorf("the %s %s does not exist in the task's folder: ship it with -files", kind, name)
}

// Unshipped returns warnings of the files that the commands name and that a cluster would not find.
func (j *Job) Unshipped() (warnings []string) {
	var unshipped []string
	for _, command := range j.Commands() {
		for _, name := range j.filesNamedBy(command.Words) {
			if shipped := j.shippedName(name); shipped != "" {
				warnings = append(warnings, fmt.Sprintf("%s is shipped as %s: use that name in the %s", name, shipped, command.Role))
			} else if !slices.Contains(unshipped, name) {
				unshipped = append(unshipped, name)
			}
		}
	}
	if len(unshipped) > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"a cluster would not find what is here but is not shipped: pass -files %s, and use base names in commands", strings.Join(unshipped, ",")))
	}
	return warnings
}

// filesNamedBy returns the unshipped files that a command names.
//
// A word may match a file by chance, as in awk's "for (k in sums)". So a word within an
// argument counts only with a dot or a slash, and the job's own input does not count.
func (j *Job) filesNamedBy(arguments []string) (names []string) {
	for i, argument := range arguments {
		if i == 0 && j.taskDir() != "" {
			continue // the program was found, in the task's folder or on PATH
		}
		for _, word := range wordsOf(argument) {
			looksLikeFile := word == argument || strings.ContainsAny(word, "./")
			isInput := func(file input.File) bool { return file.Path == word }
			if looksLikeFile && j.isUnshipped(word) && !slices.ContainsFunc(j.Files, isInput) {
				names = append(names, word)
			}
		}
	}
	return names
}
