package diagnose

import (
	"strings"

	"keyroute/internal/disk/inuse"
	"keyroute/internal/hadoop/program"
)

// UsedFiles returns the files that the job reads, ships or starts, as far as its options show. It needs no FindPrograms.
func (j *Job) UsedFiles() (used []inuse.File) {
	for _, file := range j.Files {
		used = append(used, inuse.File{Role: "the input", Path: file.Path})
	}
	for _, item := range j.Shipped {
		used = append(used, inuse.File{Role: "the shipped file", Path: item.Path})
	}
	for _, path := range j.ConfFiles {
		used = append(used, inuse.File{Role: "the configuration", Path: path})
	}
	for _, command := range j.Commands() {
		var names []string
		for i, argument := range command.Words {
			if i > 0 && command.Words[i-1] == "-m" { // a Python module
				names = append(names, strings.ReplaceAll(argument, ".", "/")+".py")
			}
			names = append(names, argument)
			names = append(names, wordsOf(argument)...) // as in sh -c 'sort | ./sum.py'
		}
		for _, name := range names {
			if path, err := program.OnPath(name, j.ContainerPath(command != j.Reducer)); err == nil {
				names = append(names, path)
			}
		}
		used = append(used, inuse.NamedBy("the "+command.Role+"'s file", names)...)
	}
	return used
}
