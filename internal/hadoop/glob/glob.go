// Package glob finds the paths that one of Hadoop's patterns matches.
//
// A shell expands all braces first. Then {01,02,} would name the folder itself, and {2023,202?}
// one year twice. Hadoop expands only the groups that hold a slash. It then matches one element
// of the path at a time, so the other groups only choose among the names in a folder.
package glob

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"syscall"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/uri"
	"keyroute/internal/text/lazy"
)

// Disk is where patterns are matched. Its methods are those of package os.
type Disk interface {
	Stat(name string) (fs.FileInfo, error)
	Lstat(name string) (fs.FileInfo, error)
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
}

type localDisk struct{}

func (localDisk) Stat(name string) (fs.FileInfo, error)  { return os.Stat(name) }
func (localDisk) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(name) }
func (localDisk) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}

// Local returns the paths on this machine that a pattern matches, in order.
func Local(text string) ([]string, error) { return findLocal(text, false) }

// AnyDepth is Local, except that ** stands for any number of visible folders. To Hadoop it is *.
func AnyDepth(text string) ([]string, error) { return findLocal(text, true) }

func findLocal(text string, anyDepth bool) ([]string, error) {
	patterns, err := ParseLocal(text, anyDepth)
	if err != nil {
		return nil, err
	}
	matches, err := Find(localDisk{}, patterns)
	slices.Sort(matches)
	return matches, err
}

// ParseLocal is Parse for a path or file: URI on this machine.
func ParseLocal(text string, anyDepth bool) ([]Pattern, error) {
	text, err := uri.LocalPath(text)
	if err != nil || text == "" {
		return nil, err
	}
	if anyDepth {
		return parse(text, func(text string) string { return cleanLocal(starsInName().ReplaceAllString(text, "${1}**/*${2}")) }, true)
	}
	return parse(text, cleanLocal, false)
}

// cleanLocal is fspath.Clean for a pattern. A link may lead to a name that has wildcards in it.
func cleanLocal(text string) string {
	literal := literalFolders().FindString(text)
	return path.Join(Escape(fspath.Clean(unescape(literal))), text[len(literal):])
}

// literalFolders matches the folders before a pattern's first wildcard.
var literalFolders = lazy.Regexp(`(?s)^(?:(?:\\.|[^\\*?[{/])*/)*`)

// Find returns the paths that the patterns match. As in Hadoop, a path that two of them match is there twice.
func Find(disk Disk, patterns []Pattern) (matches []string, err error) {
	for _, p := range patterns {
		if matches, err = find(disk, matches, p.Base, p.elements); err != nil {
			return nil, err
		}
	}
	return matches, nil
}

// find appends the paths below from that the elements match.
func find(disk Disk, matches []string, from string, elements []element) ([]string, error) {
	if len(elements) == 0 {
		if _, err := disk.Lstat(from); err != nil {
			return matches, unlessAbsent(err)
		}
		return append(matches, from), nil
	}
	first, rest := elements[0], elements[1:]
	if first.isLiteral() {
		return find(disk, matches, path.Join(from, first.name), rest)
	}
	names, err := list(disk, from)
	if first.anyDepth && err == nil && len(rest) > 0 { // at the end it is *, since a folder stands for all that it holds
		matches, err = find(disk, matches, from, rest)
		rest = elements
	}
	for _, name := range names {
		if err != nil || !first.matches(name) {
			continue
		}
		child := path.Join(from, name)
		if len(rest) == 0 {
			matches = append(matches, child)
		} else if info, statErr := disk.Stat(child); statErr == nil && info.IsDir() {
			matches, err = find(disk, matches, child, rest)
		} else if first.anyDepth { // which must end at a loop of links
			err = unlessAbsent(statErr)
		}
	}
	return matches, err
}

// list returns the names in a folder, or nil if there is no such folder.
func list(disk Disk, folder string) ([]string, error) {
	file, err := disk.OpenFile(folder, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, unlessAbsent(err)
	}
	defer file.Close()
	return file.Readdirnames(0)
}

func unlessAbsent(err error) error {
	if IsAbsent(err) {
		return nil
	}
	return err
}

// IsAbsent reports whether err says that nothing is at a path.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Hidden reports whether the last name in a path starts with _ or ., so that jobs pass over it.
func Hidden(file string) bool {
	name := path.Base(file)
	return name != "." && name != ".." && (name[0] == '_' || name[0] == '.')
}

// reaches reports whether the pattern matches the path that some names lead to from Base, or a folder above it.
func (p Pattern) reaches(names []string) bool {
	if len(p.elements) == 0 || len(names) == 0 {
		return len(p.elements) == 0
	}
	first, rest := p.elements[0], Pattern{elements: p.elements[1:]}
	if first.anyDepth {
		return rest.reaches(names) || p.reaches(names[1:])
	}
	return first.matches(names[0]) && rest.reaches(names[1:])
}

// Holds reports whether a job that reads a local pattern would meet a path, if that existed.
func (p Pattern) Holds(file string) bool {
	return slices.ContainsFunc(fspath.Ways(file, p.Base), func(names []string) bool {
		return p.reaches(names) && !slices.ContainsFunc(names, Hidden)
	})
}

// ParseList is ParseLocal for patterns with commas between them. It leaves out any that is not valid.
func ParseList(list string, anyDepth bool) (patterns []Pattern) {
	for _, text := range CutList(list) {
		more, _ := ParseLocal(text, anyDepth)
		patterns = append(patterns, more...)
	}
	return patterns
}
