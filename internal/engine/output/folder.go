// Package output writes a folder of part files that appears whole or not at all.
//
// Files are written to a hidden, private stage on the same file system, synced,
// and then given their place by one rename.
package output

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"syscall"

	"golang.org/x/sync/errgroup"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/process"
)

// PartName returns the name of a partition's file.
func PartName(partition int) string { return fmt.Sprintf("part-%05d", partition) }

// Folder is an output folder that is not yet published.
type Folder struct {
	name    string // as the user gave it
	target  string
	stage   string
	claimed bool // target was made at the start
	closing errgroup.Group
	moving  sync.Mutex // held to move side files in
}

// Write calls fill with a new folder and, if that succeeds, publishes it at path,
// which must not exist. After an error, nothing of ours is at path or beside it.
// With no path, the folder is temporary and lasts only while fill runs.
func Write(ctx context.Context, path string, fill func(*Folder) error) error {
	return Claim{}.Write(ctx, path, fill)
}

// Claim says how the output's place is held until it is published.
type Claim struct {
	// AtStart creates the folder at once, as Hadoop does. What others put in it is published too.
	AtStart bool
	// StageIn, if it is set, is the folder for the stage. It must be on the output's file system.
	StageIn string
}

// Write is the package's Write, under a claim. After an error, a claimed folder stays only if others have put files in it.
func (c Claim) Write(ctx context.Context, path string, fill func(*Folder) error) error {
	f, err := c.stage(path)
	if err != nil {
		return err
	}
	defer f.discard()
	if err := fill(f); err != nil {
		return err
	}
	if err := cmp.Or(f.closing.Wait(), context.Cause(ctx)); err != nil || path == "" {
		return err
	}
	return f.publish()
}

func (c Claim) stage(path string) (f *Folder, err error) {
	f = &Folder{name: path}
	if path == "-" || path == "/dev/stdout" {
		return nil, process.Usagef("the output is a folder of part files, and cannot be %s: name a folder, and then cat its part-* files", path)
	}
	near := os.TempDir()
	if path != "" {
		if f.target, err = fspath.Absolute(path); err != nil {
			return nil, err
		}
		if _, err := os.Lstat(f.target); err == nil {
			return nil, ExistsError{f.name}
		}
		// Missing parents are made only on success.
		for near = fspath.Dir(f.target); ; near = fspath.Dir(near) {
			if _, err := os.Stat(near); !errors.Is(err, fs.ErrNotExist) {
				break
			}
		}
	}
	if f.stage, err = os.MkdirTemp(cmp.Or(c.StageIn, near), ".keyroute-stage-"); err == nil {
		err = os.Mkdir(f.Dir(), 0o777)
	}
	if err == nil && c.AtStart {
		err = f.claim()
	}
	if err != nil {
		f.discard()
		if errors.Is(err, fs.ErrExist) {
			return nil, ExistsError{f.name}
		}
		return nil, fmt.Errorf("cannot create output folder %s: %w", path, err)
	}
	f.closing.SetLimit(8)
	return f, nil
}

func (f *Folder) claim() error {
	if err := os.MkdirAll(fspath.Dir(f.target), 0o777); err != nil {
		return err
	}
	if err := os.Mkdir(f.target, 0o777); err != nil {
		return err
	}
	f.claimed = true
	return os.Mkdir(fspath.Join(f.target, temporary), 0o777)
}

// ExistsError reports an output folder that is there already.
type ExistsError struct{ Path string }

func (e ExistsError) Error() string {
	return fmt.Sprintf("output folder %s already exists: remove it or choose another", e.Path)
}

// Dir returns where the files are until they are published.
func (f *Folder) Dir() string { return fspath.Join(f.stage, "_output") }

func (f *Folder) discard() {
	_ = f.closing.Wait() // the files are about to go
	_ = os.RemoveAll(f.stage)
	if f.claimed {
		_ = os.RemoveAll(fspath.Join(f.target, temporary))
		_ = os.Remove(f.target) // unless it holds more
	}
}

// publish marks the folder with _SUCCESS and moves it into place. After an error it is not in place.
func (f *Folder) publish() error {
	if f.claimed {
		if err := f.takeOver(); err != nil {
			return f.publishError(err)
		}
	}
	if err := os.WriteFile(fspath.Join(f.Dir(), "_SUCCESS"), nil, 0o666); err != nil {
		return f.publishError(err)
	}
	if err := syncPath(f.Dir()); err != nil {
		return f.publishError(err)
	}
	parent := fspath.Dir(f.target)
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return f.publishError(err)
	}
	// The kernel refuses to replace a folder that has files, so of two racing jobs one fails.
	rename := os.Rename
	if f.claimed {
		rename = syscall.Rename // which, unlike the other, replaces an empty folder
	}
	err := rename(f.Dir(), f.target)
	if errors.Is(err, fs.ErrExist) {
		return ExistsError{f.name}
	}
	if err != nil {
		return f.publishError(err)
	}
	f.claimed = false
	// The output is whole and in place. At worst a power cut now undoes the rename,
	// which is no reason to lose it: a drop-box folder, for one, cannot be opened to sync.
	_ = syncPath(parent)
	return nil
}

func (f *Folder) publishError(err error) error {
	return fmt.Errorf("cannot publish output folder %s: %w", f.name, err)
}

// syncPath succeeds on the file systems that cannot sync a folder, as some network ones cannot.
func syncPath(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := dir.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
