// Package program finds the program of a Streaming command, as a task does.
package program

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"keyroute/internal/disk/fspath"
)

// Program is where a command's first word leads.
type Program struct {
	File string
	// InTaskDir says that File is relative to the task's folder.
	InTaskDir bool
}

// ErrNotFound reports a program that no task would find.
var ErrNotFound = errors.New("it is not in the task's folder or on PATH: install it, or ship it with -files")

// Find looks in the task's folder, and then on the task's PATH. The folder "" is the current one.
func Find(name, taskDir, searchPath string) (Program, error) {
	isRelative := !filepath.IsAbs(name)
	if isRelative && IsFile(fspath.Join(taskDir, name)) {
		return Program{File: name, InTaskDir: true}, nil
	}
	if isRelative && strings.Contains(name, "/") {
		return Program{}, ErrNotFound
	}
	path, err := OnPath(name, searchPath)
	if isRelative && err != nil {
		err = ErrNotFound
	}
	return Program{File: path}, err
}

// OnPath returns the absolute path that a shell would run for a name. exec.LookPath would clean the entries of PATH.
func OnPath(name, searchPath string) (path string, err error) {
	folders := filepath.SplitList(searchPath)
	if strings.Contains(name, "/") {
		folders = []string{""}
	}
	for _, folder := range folders {
		if path, err = fspath.Absolute(fspath.Join(folder, name)); err == nil {
			_, err = exec.LookPath(path)
		}
		if err == nil || len(folders) == 1 && folder == "" {
			return path, err
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}

// Path returns the absolute path by which a task in some folder starts the program.
func (p Program) Path(taskDir string) string {
	if !p.InTaskDir {
		return p.File
	}
	path, _ := fspath.Absolute(fspath.Join(taskDir, p.File)) // if this fails, so will the start
	return path
}

// LacksExecuteBit reports whether MakeExecutable would change the program.
func (p Program) LacksExecuteBit(taskDir string) bool {
	info, err := os.Stat(p.Path(taskDir))
	return err == nil && p.InTaskDir && info.Mode()&0o100 == 0
}

// MakeExecutable does what Hadoop does to a program in the task's folder.
func (p Program) MakeExecutable(taskDir string) error {
	info, err := os.Stat(p.Path(taskDir))
	if err != nil || !p.LacksExecuteBit(taskDir) {
		return err
	}
	return os.Chmod(p.Path(taskDir), info.Mode()|0o100)
}

// Start returns up to size bytes from the start of a file, or nil if it cannot be read.
func Start(path string, size int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, size))
	return start
}

// IsFile reports whether a regular file is at path.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// IsClass reports whether a command looks like the name of a Java class, such as org.example.Mapper.
func IsClass(command string) bool {
	return regexp.MustCompile(`^([a-z]\w*\.)+[A-Z]\w*[a-z][\w$]*$`).MatchString(command)
}
