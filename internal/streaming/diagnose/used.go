package diagnose

import (
	"path/filepath"
	"slices"
	"strings"

	"keyroute/internal/disk/fspath"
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
		names = append(names, pythonModules(names)...)
		for _, name := range names {
			if path, err := program.OnPath(name, j.ContainerPath(command != j.Reducer)); err == nil {
				names = append(names, path)
			}
		}
		used = append(used, inuse.NamedBy("the "+command.Role+"'s file", names)...)
	}
	return used
}

// pythonModules returns the files that the words after python could name as a module or a package, as in python3 -um a.b.
func pythonModules(words []string) (files []string) {
	python := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(filepath.Base(word), "python") })
	if python < 0 {
		return nil
	}
	for _, module := range words[python+1:] {
		if strings.HasPrefix(module, "-") {
			_, module, _ = strings.Cut(module, "m")
		}
		path := "."
		for part := range strings.SplitSeq(module, ".") {
			path = fspath.Join(path, part)
			files = append(files, fspath.Join(path, "__init__.py"))
		}
		files = append(files, path+".py", fspath.Join(path, "__main__.py"), fspath.Join(module, "__main__.py"))
	}
	return files
}
