// Package input turns paths into files, files into splits, and splits into text.
package input

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/glob"
)

// File is one input file.
type File struct {
	Path string
	Size int64
	// Stream marks what can be read only once and from its start: a pipe or a device.
	Stream  bool
	IsStdin bool

	listed *snapshot // nil for a stream
}

// Stat describes the file at path.
func Stat(path string) (File, fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return File{}, nil, err
	}
	file, err := describe(path, info)
	return file, info, err
}

func describe(path string, info fs.FileInfo) (File, error) {
	if !info.Mode().IsRegular() {
		return File{Path: path, Stream: true}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer file.Close()
	listed, err := takeSnapshot(file)
	if err != nil || listed == nil {
		return File{Path: path, Stream: true}, err
	}
	return File{Path: path, Size: listed.info.Size(), listed: listed}, nil
}

// Nested says whether to read a folder that is inside an input folder. It may refuse it instead.
type Nested func(path string) (enter bool, err error)

// EnterAll is the Nested that reads folders to any depth.
func EnterAll(string) (bool, error) { return true, nil }

// Matcher returns the local paths that one pattern stands for, in order.
type Matcher func(pattern string) ([]string, error)

// Glob lists the visible paths that a list of patterns matches. Commas outside
// braces separate the patterns, and each must match something.
func (match Matcher) Glob(list string, nested Nested) ([]File, error) {
	var paths []string
	for _, given := range glob.CutList(list) {
		matches, err := match(given)
		if err != nil {
			return nil, err
		}
		if len(matches) == 0 {
			return nil, fmt.Errorf("input %q does not exist or matches no file", given)
		}
		if matches = slices.DeleteFunc(matches, glob.Hidden); len(matches) == 0 {
			return nil, fmt.Errorf("input %s is hidden, as is every name that starts with _ or .: rename it", given)
		}
		paths = append(paths, matches...)
	}
	return List(paths, nested)
}

// List returns the files at paths. A folder stands for its visible children.
func List(paths []string, nested Nested) ([]File, error) {
	var files []File
	add := func(entry fspath.Entry) error {
		isNested := entry.Name != ""
		switch {
		case isNested && glob.Hidden(entry.Name):
			return fs.SkipDir
		case entry.Err != nil:
			return entry.Err
		case !entry.Info.IsDir():
			file, err := describe(entry.Path, entry.Info)
			files = append(files, file)
			return err
		case isNested:
			if enter, err := nested(entry.Path); !enter {
				return cmp.Or(err, fs.SkipDir)
			}
		}
		return nil
	}
	for _, path := range paths {
		if err := fspath.Walk(context.Background(), path, add); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// TotalSize adds up the stored bytes of files.
func TotalSize(files []File) (total int64) {
	for _, file := range files {
		total += file.Size
	}
	return total
}
