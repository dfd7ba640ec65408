// Package inuse keeps what a run writes beside its job away from the files that the run uses.
//
// Names cannot tell them apart, since links and hard links give a file many. So the files that
// would be replaced, which are few, are known by their identities. Each file in use is looked up among them.
package inuse

import (
	"context"
	"fmt"
	"io/fs"
	"os"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/disk/replace"
	"keyroute/internal/process"
)

// File is a file or folder, and its part in a run.
type File struct {
	Role string // such as "-report" or "the input"
	Path string // "" for an option that is not given
}

func (f File) String() string { return f.Role + " " + f.Path }

// isWritten reports whether an option names a file or folder to create or replace.
func (f File) isWritten() bool { return f.Path != "" && !replace.IsStream(f.Path) }

// CheckApart fails if a file to write is one of the others, holds one, or lies in one.
func (f File) CheckApart(others ...File) error {
	for _, other := range others {
		if !f.isWritten() || !other.isWritten() {
			continue
		}
		isInside, holds := fspath.Inside(f.Path, other.Path), fspath.Inside(other.Path, f.Path)
		switch {
		case isInside && holds:
			return process.Usagef("%s and %s are one path: give each its own", f, other)
		case isInside:
			return process.Usagef("%s must be outside %s", f, other)
		case holds:
			return process.Usagef("%s must be outside %s", other, f)
		}
	}
	return nil
}

// Targets is what a run would replace: for each file and folder there, the option that names it.
type Targets map[fspath.Identity]File

// FindTargets looks at the files and folders that options have a run write.
func FindTargets(ctx context.Context, written ...File) (Targets, error) {
	targets := Targets{}
	for _, file := range written {
		if file.Path == "" {
			continue
		}
		err := fspath.Walk(ctx, file.Path, func(entry fspath.Entry) error {
			if entry.Name != "" && entry.Err == nil && entry.Info.Name()[0] == '.' {
				return fs.SkipDir // an update leaves these alone
			}
			if entry.Err == nil && (entry.Info.IsDir() || entry.Info.Mode().IsRegular()) {
				targets[fspath.Identify(entry.Info)] = file
			}
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Role, err)
		}
	}
	return targets, nil
}

// Clash is the error for a target that is in use.
type Clash struct{ Target, Used File }

func (c Clash) Error() string {
	return fmt.Sprintf("%s would replace %s: choose another path", c.Target, c.Used)
}

// Spare fails if a target is one of the files in use, or is in one of the folders.
func (t Targets) Spare(ctx context.Context, used ...File) error {
	if len(t) == 0 {
		return nil
	}
	for _, file := range used {
		var clash error
		// What cannot be walked fails the job, which says why.
		_ = fspath.Walk(ctx, file.Path, func(entry fspath.Entry) error {
			if entry.Err != nil {
				return nil
			}
			if target, isTarget := t[fspath.Identify(entry.Info)]; isTarget {
				clash = Clash{Target: target, Used: File{file.Role, entry.Path}}
			}
			return clash
		})
		if clash != nil {
			return clash
		}
	}
	return context.Cause(ctx)
}

// NamedBy returns the words of a command that name files.
func NamedBy(role string, words []string) (files []File) {
	for _, word := range words {
		if info, err := os.Stat(word); err == nil && info.Mode().IsRegular() && !replace.IsStream(word) {
			files = append(files, File{role, word})
		}
	}
	return files
}
