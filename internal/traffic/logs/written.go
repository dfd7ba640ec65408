package logs

import (
	"os"

	"keyroute/internal/disk/inuse"
	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/glob"
)

// What a job writes must not destroy its input, or become the input of its next run.

// Used returns the paths by which the files are read.
func Used(files []input.File) (used []inuse.File) {
	for _, file := range files {
		path := file.Path
		if file.IsStdin {
			path = "/dev/stdin"
		}
		used = append(used, inuse.File{Role: "the input", Path: path})
	}
	return used
}

// Patterns reads an --input as Find does.
func Patterns(given string) []glob.Pattern {
	if _, err := os.Stat(given); err == nil {
		return []glob.Pattern{{Base: given}}
	}
	return glob.ParseList(given, true)
}
