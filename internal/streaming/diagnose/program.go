package diagnose

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/program"
)

// taskDir returns a folder that looks as a task's does. It is "", the caller's own, unless tasks have private ones.
func (j *Job) taskDir() string {
	if !j.PrivateDirs {
		return ""
	}
	return j.Workspace.Shipped()
}

// FindPrograms resolves each command, and explains those that could not start.
func (j *Job) FindPrograms() error {
	j.Programs, j.Wrapped = map[*jobconf.Command]program.Program{}, map[*jobconf.Command]program.Program{}
	for _, command := range j.Commands() {
		searchPath := j.ContainerPath(command != j.Reducer)
		found, err := j.readyProgram(command.Words, searchPath)
		if _, own := command.Unwrap(); err == nil && len(own) > 0 {
			j.Wrapped[command], err = j.readyProgram(own, searchPath) // a wrapper of partitioner run will start it
		}
		if err != nil {
			return fmt.Errorf("-%s %q: %w", command.Role, command.Text, err)
		}
		j.Programs[command] = found
	}
	return nil
}

// readyProgram finds the program of a command, and makes sure that it can start.
func (j *Job) readyProgram(words []string, searchPath string) (program.Program, error) {
	found, err := j.findProgram(words[0], searchPath)
	if err != nil {
		return found, err
	}
	if hint := j.zippedLinkHint(func(link string) bool { return link == fspath.Clean(found.File) }); hint != "" {
		return found, errors.New(hint)
	}
	path := found.Path(j.taskDir())
	if err := j.checkShebang(path, words[0]); err != nil {
		return found, err
	}
	if script := scriptOf(words); script != "" && !program.IsFile(fspath.Join(j.taskDir(), script)) {
		return found, j.notInTaskDir("script", script)
	}
	if found.InTaskDir && j.taskDir() != "" && !j.Workspace.CanExecute() {
		return found, errors.New(noexecHint())
	}
	if j.CheckChange != nil && found.LacksExecuteBit(j.taskDir()) {
		if err := j.CheckChange(path); err != nil {
			return found, fmt.Errorf("%s is not executable, and cannot be made so: %w\nchmod +x it, or name its interpreter in the command", words[0], err)
		}
	}
	return found, found.MakeExecutable(j.taskDir())
}

func (j *Job) findProgram(name, searchPath string) (program.Program, error) {
	found, err := program.Find(name, j.taskDir(), searchPath)
	switch {
	case !errors.Is(err, program.ErrNotFound):
		return found, err
	case strings.Contains(name, "/") || program.IsFile(name) || j.shippedName(name) != "":
		return found, j.notInTaskDir("program", name)
	case program.IsClass(name):
		return found, fmt.Errorf("the class %s needs a JVM: give a command, or run the job on Hadoop", name)
	case searchPath != os.Getenv("PATH"):
		return found, fmt.Errorf("the program %s is not on the PATH that the job's properties give its tasks, %s: add $PATH to that", name, searchPath)
	}
	return found, fmt.Errorf("the program %s is not in the task's folder or on PATH: install it, or ship it with -files", name)
}

// PathForReplay returns PATH if a program was found through an entry that another shell may lack.
func (j *Job) PathForReplay() string {
	standardDirs := []string{"/bin", "/usr/bin", "/usr/local/bin"}
	for command, found := range j.Programs {
		foundOnPath := !found.InTaskDir && !filepath.IsAbs(command.Words[0])
		if foundOnPath && !slices.Contains(standardDirs, fspath.Dir(found.File)) {
			return os.Getenv("PATH")
		}
	}
	return ""
}
