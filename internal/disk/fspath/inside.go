package fspath

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// Identity is the same for every name of a file: its links, its hard links and, on some disks, its other cases.
type Identity struct{ device, inode uint64 }

// Identify returns the identity of a file that package os has described.
func Identify(info fs.FileInfo) Identity {
	system := info.Sys().(*syscall.Stat_t)
	return Identity{uint64(system.Dev), system.Ino} //nolint:unconvert // Dev is narrower on macOS
}

// Inside reports whether path is folder, or lies below it. Neither need exist.
func Inside(path, folder string) bool { return len(Ways(path, folder)) > 0 }

// Ways returns each list of names that leads from folder down to path. The list is empty if they are one file.
//
// Links give up to two ways. The path as it is written may pass through the folder, even if a link
// then leads out again. And a link may lead into the folder from outside.
func Ways(path, folder string) (ways [][]string) {
	written, err := Absolute(path)
	if err != nil {
		return nil
	}
	isFolder := matcherOf(folder)
	for _, above := range slices.Compact([]string{written, WithoutLinks(written)}) {
		var names []string
		for !isFolder(above) && above != "/" {
			names = slices.Insert(names, 0, filepath.Base(above))
			above = filepath.Dir(above)
		}
		if isFolder(above) {
			ways = append(ways, names)
		}
	}
	return ways
}

// matcherOf returns a test for the paths that lead to file. One that does not exist is known only by its name.
func matcherOf(file string) func(path string) bool {
	wanted, err := os.Stat(file)
	if err != nil {
		name := WithoutLinks(file)
		return func(path string) bool { return path == name }
	}
	return func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, wanted)
	}
}
