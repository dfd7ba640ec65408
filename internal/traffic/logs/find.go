// Package logs lists the input of the traffic job, so that every row counts once.
package logs

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/glob"
	"keyroute/internal/traffic/rows"
)

// Named returns the files that mapper's arguments stand for, each once.
func Named(o *rows.Options, paths []string) ([]input.File, error) {
	files, err := input.Named(paths)
	if err != nil {
		return nil, err
	}
	byFolder := map[string][]input.File{}
	for _, file := range files {
		folder := fspath.Dir(file.Path)
		byFolder[folder] = append(byFolder[folder], file)
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		if err := refuseReportAmongLogs(o, byFolder[folder], "leave the report out; to add it to other logs, move it to another folder"); err != nil {
			return nil, err
		}
	}
	return once(o, files)
}

// Find lists the files of the --input flags, each once. Each flag has one path, or those that a shell has made of it.
// Folders are read to any depth. One without a file may be a missing day, so it draws a warning.
func Find(o *rows.Options, inputs [][]string, warn func(string)) ([]input.File, error) {
	var all []input.File
	var empty []string
	for _, patterns := range inputs {
		first := len(all)
		for _, pattern := range patterns {
			files, err := list(pattern)
			if err != nil {
				return nil, err
			}
			all = append(all, files...)
			if len(files) == 0 {
				empty = append(empty, pattern)
			}
		}
		if err := refuseReportAmongLogs(o, all[first:], "move the report out; to add it to other logs, give it an --input of its own"); err != nil {
			return nil, err
		}
	}
	if empty != nil {
		message := fmt.Sprintf("no input file in %s; names that start with _ or . are passed over", strings.Join(empty, ", "))
		if len(all) == 0 {
			return nil, errors.New(message)
		}
		warn(message)
	}
	return once(o, all)
}

// list takes a path that exists as it is, and any other as Streaming would, with commas and globs.
func list(pattern string) ([]input.File, error) {
	if pattern == "-" {
		return []input.File{input.SplittableStdin()}, nil
	}
	if _, err := os.Stat(pattern); err == nil {
		return input.List([]string{pattern}, input.EnterAll)
	}
	return input.Matcher(glob.AnyDepth).Glob(pattern, input.EnterAll)
}
