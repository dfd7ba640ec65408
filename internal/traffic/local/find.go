package local

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/codec"
	"keyroute/internal/hadoop/uri"
)

// Find returns the files that the --input paths stand for, each once. Folders are read to any depth.
func Find(patterns []string) ([]input.File, error) {
	var files []input.File
	for _, pattern := range patterns {
		more, err := list(pattern)
		if err != nil {
			return nil, err
		}
		files = append(files, more...)
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("no input file in %s; names that start with _ or . are passed over", strings.Join(patterns, ", "))
	}
	if err := refuseCompressedCopies(files); err != nil {
		return nil, err
	}
	return withoutRepeats(files)
}

// list takes a path that exists as it is, and any other as Streaming would, with commas and globs.
func list(pattern string) ([]input.File, error) {
	if pattern == "-" {
		return []input.File{input.SplittableStdin()}, nil
	}
	if _, err := os.Stat(pattern); err == nil {
		return input.List([]string{pattern}, true)
	}
	return input.Matcher(matchAnyDepth).Glob(pattern, true)
}

// starsInName finds ** where the library would take it for *, as in logs/**.gz.
var starsInName = regexp.MustCompile(`(^|/)\*\*([^/*])`)

// matchAnyDepth matches a pattern in which ** stands for any number of folders.
func matchAnyDepth(given string) ([]string, error) {
	pattern, err := uri.LocalPath(given)
	if err != nil {
		return nil, err
	}
	pattern = starsInName.ReplaceAllString(pattern, "${1}**/*${2}")
	matches, err := doublestar.FilepathGlob(pattern, doublestar.WithFailOnIOErrors())
	if err != nil {
		return nil, fmt.Errorf("input %s: %w", given, err)
	}
	if strings.Contains(pattern, "**") {
		base, _ := doublestar.SplitPattern(filepath.Clean(pattern))
		matches = slices.DeleteFunc(matches, func(path string) bool { return isHiddenBelow(base, path) })
	}
	if len(matches) == 0 || pattern == "" {
		return nil, fmt.Errorf("input %q does not exist or matches no file", given)
	}
	return matches, nil
}

// isHiddenBelow reports whether the way from base to path has a hidden name, such as _temporary.
func isHiddenBelow(base, path string) bool {
	way, _ := filepath.Rel(base, path) // both come from one pattern
	return way != "." && (strings.Contains("/"+way, "/_") || strings.Contains("/"+way, "/."))
}

// refuseCompressedCopies fails on a.log beside a.log.gz, which are there together while a log is being compressed.
func refuseCompressedCopies(files []input.File) error {
	byPlainName := map[string]string{}
	for _, file := range files {
		if file.Stream || file.IsStdin {
			continue
		}
		plainName, err := filepath.Abs(file.Path)
		if err != nil {
			return err
		}
		if codec.Compressed(plainName) {
			plainName = strings.TrimSuffix(plainName, filepath.Ext(plainName))
		}
		if other, found := byPlainName[plainName]; found && filepath.Base(other) != filepath.Base(file.Path) {
			return fmt.Errorf("%s and %s seem to be one log, which would count twice: leave one out, or rename it if they differ", other, file.Path)
		}
		byPlainName[plainName] = file.Path
	}
	return nil
}

// withoutRepeats keeps the first of the paths, links and stdin that lead to one file.
func withoutRepeats(files []input.File) ([]input.File, error) {
	type identity struct{ device, inode uint64 }
	seen := map[identity]bool{}
	var distinct []input.File
	for _, file := range files {
		info, err := stat(file)
		if err != nil {
			return nil, err
		}
		system := info.Sys().(*syscall.Stat_t)
		id := identity{uint64(system.Dev), system.Ino} //nolint:unconvert // Dev is narrower on macOS
		if !seen[id] {
			distinct = append(distinct, file)
		}
		seen[id] = true
	}
	return distinct, nil
}

func stat(file input.File) (fs.FileInfo, error) {
	if file.IsStdin {
		return os.Stdin.Stat()
	}
	return os.Stat(file.Path)
}
