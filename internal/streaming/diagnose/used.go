package diagnose

import (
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
		for _, argument := range command.Words {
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
