package hdfs

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"keyroute/internal/hadoop/uri"

	"github.com/bmatcuk/doublestar/v4"
)

// Glob returns the paths that a pattern matches, in order. A pattern without
// wildcards gives its one path, even if nothing is there.
func (n *Namespace) Glob(pattern string) ([]Path, error) {
	literal, hasWildcard := unescape(pattern)
	p, err := n.parse(literal)
	if err != nil {
		return nil, err
	}
	given := splitURI(pattern)
	if !hasWildcard {
		if p, err = p.Refresh(); p.Exists() {
			p.shown = p.inFormOf(given)
		}
		return []Path{p}, err
	}

	absolute := given.path
	if !path.IsAbs(absolute) {
		absolute = EscapeGlob(p.base()) + "/" + absolute
	}
	absolute = uri.SingleStars(absolute)
	keys, err := doublestar.Glob(p.disk().FS(), path.Clean(absolute)[1:])
	if errors.Is(err, doublestar.ErrBadPattern) {
		return nil, fmt.Errorf("Illegal file pattern: %s", pattern) //nolint:staticcheck // Hadoop's words
	} else if err != nil {
		return nil, p.wrap(err)
	}
	matches := make([]Path, len(keys))
	for i, key := range keys {
		p.Absolute = path.Join("/", key)
		p.shown = p.inFormOf(given)
		if matches[i], err = p.Refresh(); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(matches, Compare)
	return slices.CompactFunc(matches, func(a, b Path) bool { return a.Absolute == b.Absolute }), nil
}

// inFormOf writes a match as its pattern was written: as a URI, an absolute path or a relative one.
func (p Path) inFormOf(pattern location) string {
	switch {
	case pattern.scheme != "":
		return pattern.scheme + "://" + pattern.authority + p.Absolute
	case path.IsAbs(pattern.path):
		return p.Absolute
	}
	relative, _ := filepath.Rel(p.base(), p.Absolute) // both are absolute
	return relative
}

const wildcards = "*?[{"

// unescape removes a pattern's backslashes, and reports whether it has a wildcard that none escapes.
func unescape(pattern string) (literal string, hasWildcard bool) {
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		} else if strings.IndexByte(wildcards, pattern[i]) >= 0 {
			hasWildcard = true
		}
		out.WriteByte(pattern[i])
	}
	return out.String(), hasWildcard
}

// EscapeGlob returns a pattern that matches only name.
func EscapeGlob(name string) string {
	var out strings.Builder
	for _, c := range []byte(name) {
		if strings.IndexByte(wildcards+`]}\`, c) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(c)
	}
	return out.String()
}
