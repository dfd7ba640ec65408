package main

import (
	"fmt"
	"os"
	"slices"

	"keyroute/internal/disk/inuse"
	"keyroute/internal/hadoop/glob"
)

// These checks come before any work. They are for what a run writes beside its job: reports, rejects and golden files.

// checkOutsideMounts fails if check forbids a change to one of the files.
func checkOutsideMounts(check func(path string) error, written ...inuse.File) error {
	for _, file := range written {
		if file.Path == "" {
			continue
		}
		if err := check(file.Path); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}

// inputOption is an option that names input, such as -input.
type inputOption struct {
	name     string
	given    []string
	patterns func(given string) []glob.Pattern
}

// checkOutside fails if a new file would be input to the job's next run. One that exists is input already, and is refused as that.
func (o inputOption) checkOutside(written ...inuse.File) error {
	for _, file := range written {
		if _, err := os.Stat(file.Path); err == nil || file.Path == "" {
			continue
		}
		holdsFile := func(pattern glob.Pattern) bool { return pattern.Holds(file.Path) }
		for _, given := range o.given {
			if slices.ContainsFunc(o.patterns(given), holdsFile) {
				return fmt.Errorf("%s is inside %s %s, so the next run would read it: put it elsewhere, or start its name with _", file, o.name, given)
			}
		}
	}
	return nil
}
