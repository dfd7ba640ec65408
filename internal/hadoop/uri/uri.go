// Package uri reads the locations that Hadoop takes in place of paths.
package uri

import (
	"fmt"
	"strings"
)

// LocalPath returns the path that a path or file: URI names. Other file systems are refused.
func LocalPath(location string) (string, error) {
	scheme, path, found := strings.Cut(location, ":/")
	switch {
	case !found || strings.Contains(scheme, "/"):
		return location, nil
	case scheme != "file":
		return "", fmt.Errorf("%s: %s:// needs a cluster; copy the files here, or run the job on Hadoop", location, scheme)
	}
	return "/" + strings.TrimLeft(strings.TrimPrefix(path, "/localhost/"), "/"), nil
}

// CutList cuts a list of patterns at the commas that are outside braces.
func CutList(list string) (patterns []string) {
	depth, start := 0, 0
	for i, c := range list {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == ',' && depth == 0:
			patterns = append(patterns, list[start:i])
			start = i + 1
		}
	}
	return append(patterns, list[start:])
}

// SingleStars replaces each run of stars in a pattern by one: to Hadoop, ** is *.
func SingleStars(pattern string) string {
	for strings.Contains(pattern, "**") {
		pattern = strings.ReplaceAll(pattern, "**", "*")
	}
	return pattern
}
