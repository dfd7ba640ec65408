package logs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/glob"
)

// What a job writes must not destroy its input, or become the input of its next run.

// CheckOutput fails if a later run would sum the output folder along with the logs.
// isReadable says that the job's flags could read its own report. If they cannot, that run fails on a bad log.
func (in *Input) CheckOutput(folder string, isReadable bool) error {
	if !isReadable {
		return nil
	}
	if pattern, found := in.reaches(folder); found {
		return fmt.Errorf("--output %s is inside --input %s, so the next run would count this report too: %s", folder, pattern, outOfReach)
	}
	return nil
}

// CheckFile fails if the file that an option has the job write is an input, or would be one in the next run.
func (in *Input) CheckFile(option, path string) error {
	if path == "" {
		return nil
	}
	if target, err := os.Stat(path); err == nil {
		if !target.Mode().IsRegular() {
			return nil
		}
		for _, file := range in.Files {
			if info, err := stat(file); err == nil && os.SameFile(info, target) {
				return fmt.Errorf("%s %s would replace the input %s: choose a file outside the input", option, path, file.Path)
			}
		}
	}
	if pattern, found := in.reaches(path); found {
		return fmt.Errorf("%s %s is inside --input %s, so the next run would read it as a log: %s", option, path, pattern, outOfReach)
	}
	return nil
}

const outOfReach = "put it elsewhere, or start its name with _"

// reaches returns the pattern that would list path, if that existed.
func (in *Input) reaches(path string) (pattern string, found bool) {
	// Either spelling counts: a link inside an input folder is followed, and one outside may lead in.
	absolute, err := fspath.Absolute(path)
	if err != nil {
		return "", false // writing it will fail too
	}
	for _, given := range in.patterns {
		for _, pattern := range globsOf(given) {
			if holds(pattern, absolute) || holds(pattern, fspath.WithoutLinks(absolute)) {
				return given, true
			}
		}
	}
	return "", false
}

// globsOf reads a pattern as list does.
func globsOf(given string) (patterns []glob.Pattern) {
	if _, err := os.Stat(given); err == nil {
		return []glob.Pattern{{Base: given}}
	}
	for _, text := range glob.CutList(given) {
		more, _ := glob.ParseLocal(text, true) // list has tried it
		patterns = append(patterns, more...)
	}
	return patterns
}

// holds reports whether the pattern matches an absolute path, or a folder above it, with no hidden name on the way.
func holds(pattern glob.Pattern, path string) bool {
	base, err := os.Stat(pattern.Base)
	var way []string
	for ; err == nil && path != "/" && !glob.Hidden(path); path = fspath.Dir(path) {
		way = slices.Insert(way, 0, filepath.Base(path))
		if info, err := os.Stat(fspath.Dir(path)); err == nil && os.SameFile(info, base) {
			return pattern.Reaches(way)
		}
	}
	return false
}
