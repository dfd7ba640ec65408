// Package fspath works on the paths of this machine, and knows links.
//
// Package filepath takes link/.. for the folder that holds the link. To the kernel it is the parent
// of the link's target, which is another folder with other files. So paths are cleaned only here.
package fspath

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Clean returns a shorter path to the same file. It resolves only the links that .. follows.
func Clean(path string) string {
	for at := 0; ; at += len("/..") {
		next := strings.Index(path[at:]+"/", "/../")
		if next < 0 {
			return filepath.Clean(path)
		}
		at += next
		before := filepath.Clean(path[:at])
		if info, err := os.Lstat(before); at == 0 || err != nil || info.Mode()&fs.ModeSymlink == 0 {
			continue
		}
		if target, err := filepath.EvalSymlinks(before); err == nil {
			path, at = target+path[at:], len(target)
		}
	}
}

// Join returns the path of name in a folder. The folder "" is the current one.
func Join(folder, name string) string {
	if folder == "" {
		return Clean(name)
	}
	return Clean(folder + "/" + name)
}

// Dir returns the folder that holds path.
func Dir(path string) string { return filepath.Dir(Clean(path)) }

// Absolute starts a relative path from the real current folder, not from the way by which that was entered.
func Absolute(path string) (string, error) {
	if path = Clean(path); filepath.IsAbs(path) {
		return path, nil
	}
	folder, err := syscall.Getwd()
	return filepath.Join(folder, path), err
}

// mostLinks is how many links Linux follows in one path.
const mostLinks = 40

// WithoutLinks returns the absolute path of the file that path leads to, or that writing to it would create.
func WithoutLinks(path string) string {
	if absolute, err := Absolute(path); err == nil {
		path = absolute
	}
	linksLeft := mostLinks
	return resolve(path, &linksLeft)
}

// resolve goes on where filepath.EvalSymlinks gives up: at a name that does not exist, even if a link leads to it.
func resolve(path string, linksLeft *int) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	folder := filepath.Dir(path)
	if folder == path {
		return path
	}
	folder = resolve(folder, linksLeft)
	path = filepath.Join(folder, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil || *linksLeft == 0 {
		return path
	}
	*linksLeft--
	if filepath.IsAbs(target) {
		return resolve(Clean(target), linksLeft)
	}
	return resolve(Join(folder, target), linksLeft)
}
