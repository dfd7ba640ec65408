package standin

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/program"
	"keyroute/internal/text/lazy"
)

// This file starts a script as its author's machine would have, or says why it cannot.

func start(command []string) (*exec.Cmd, error) {
	path, err := program.OnPath(command[0], os.Getenv("PATH"))
	if errors.Is(err, fs.ErrPermission) { // a clone or a zip file often loses the execute bit
		if interpreter := interpreterOf(path); interpreter != nil {
			child, err := start(slices.Concat(interpreter, []string{path}, command[1:]))
			if err != nil {
				err = fs.ErrNotExist // as the kernel would say of such a script
			}
			return child, err
		}
	}
	if err != nil {
		return nil, err
	}
	child := &exec.Cmd{Path: path, Args: command}
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	err = child.Start()
	if errors.Is(err, syscall.ENOEXEC) { // a script with no #! line, which the user's shell would run
		return start(append([]string{"bash", child.Path}, command[1:]...))
	}
	return child, err
}

// interpreterOf returns the program of a script's #! line and its one argument, or nil.
func interpreterOf(script string) []string {
	line, _, _ := strings.Cut(string(program.Start(script, 256)), "\n")
	line, isScript := strings.CutPrefix(line, "#!")
	name, argument, _ := strings.Cut(strings.Trim(line, " \t"), " ")
	if !isScript || !filepath.IsAbs(name) || name == script {
		return nil
	}
	if argument = strings.TrimLeft(argument, " \t"); argument != "" {
		return []string{name, argument}
	}
	return []string{name}
}

// fixedHome finds the folder in a path such as /opt/hadoop/bin/hadoop, or in HADOOP_HOME=/opt/hadoop.
var fixedHome = lazy.Regexp(`(?m)(?:^|[\s"'=(;&|\x60]|:-)` + folderPattern + `/s?bin/(?:hadoop|hdfs|yarn|mapred|start-\w+\.sh)\b|HADOOP_?(?:HOME|PREFIX|INSTALL|DIR)\w*(?:\s*=\s*|:-)["']?` + folderPattern)

const folderPattern = `((?:~|\$HOME|\$\{HOME\})?/[\w./+@-]*\w)`

// MissingHome returns the folder of a Hadoop that a command, or a script in it, names and that is not there. It returns "" if it finds none.
func MissingHome(command []string) string {
	texts := slices.Clone(command)
	for _, word := range command {
		if program.IsFile(word) {
			texts = append(texts, string(program.Start(word, 1<<20)))
		}
	}
	for _, match := range fixedHome().FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		folder := match[1] + match[2]
		if slash := strings.Index(folder, "/"); slash > 0 {
			folder = os.Getenv("HOME") + folder[slash:]
		}
		if !program.IsFile(fspath.Join(folder, "bin/hadoop")) {
			return folder
		}
	}
	return ""
}

func explainStart(name string, err error) (status int, explained error) {
	info, statErr := os.Stat(name)
	isHere := statErr == nil && !info.IsDir()
	switch {
	case isHere && !strings.Contains(name, "/"):
		return StatusNotFound, fmt.Errorf("%s is not on PATH: write ./%s", name, name)
	case isHere && errors.Is(err, fs.ErrPermission):
		return statusCannotRun, fmt.Errorf("%s is not executable: chmod +x it, or name its interpreter, as in localrun exec bash %s", name, name)
	case isHere && errors.Is(err, fs.ErrNotExist):
		return statusCannotRun, fmt.Errorf("the #! line of %s names no installed program: correct it, or remove Windows line ends with dos2unix", name)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, exec.ErrNotFound):
		return StatusNotFound, fmt.Errorf("%s: command not found", name)
	}
	return statusCannotRun, err
}
