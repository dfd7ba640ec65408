package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"keyroute/internal/disk/fspath"

	"golang.org/x/sync/errgroup"
)

// A task may write side files to a folder of its attempt. They join the output when the task succeeds.

// temporary is Hadoop's name for the folder that holds the attempts.
const temporary = "_temporary"

// AttemptDir returns the folder for an attempt's side files.
func (f *Folder) AttemptDir(attempt string) string {
	if f.claimed {
		return fspath.Join(f.target, temporary+"/1/"+temporary+"/"+attempt)
	}
	return fspath.Join(f.stage, "_"+attempt) // hidden from globs
}

// Attempt calls run. If that succeeds, it moves the attempt's side files, if it has a folder, to the output.
// It tells replaced of each file of another task that is lost by that.
func (f *Folder) Attempt(attempt string, run func() error, replaced func(name string)) error {
	dir := f.AttemptDir(attempt)
	if err := run(); err != nil {
		return err
	}
	switch err := syscall.Rmdir(dir); {
	case err == nil || errors.Is(err, fs.ErrNotExist):
		return nil
	case errors.Is(err, syscall.ENOTDIR):
		return fmt.Errorf("%s made mapreduce_task_output_dir a file or a link: create that folder, and write inside it", attempt)
	}
	if err := syncTree(dir); err != nil {
		return err
	}
	f.moving.Lock()
	defer f.moving.Unlock()
	return moveInto(dir, f.Dir(), func(path string) { replaced(strings.TrimPrefix(path, f.Dir()+"/")) })
}

// syncTree makes side files as lasting as parts. A disk takes many at once much faster than in turn.
func syncTree(dir string) error {
	var syncing errgroup.Group
	syncing.SetLimit(8)                                                               // each holds a descriptor
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // a task may lock or remove its files
		if err == nil && (entry.IsDir() || entry.Type().IsRegular()) {
			syncing.Go(func() error {
				if err := syncPath(path); !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrNotExist) {
					return err
				}
				return nil
			})
		}
		return nil
	})
	return syncing.Wait()
}

// takeOver moves into the stage what tasks have put straight into the claimed folder.
func (f *Folder) takeOver() error {
	if err := os.RemoveAll(fspath.Join(f.target, temporary)); err != nil {
		return err
	}
	return moveInto(f.target, f.Dir(), nil)
}

// moveInto empties one folder into another, and merges their subfolders. Of two files with
// one name, Hadoop keeps the one that is committed last. That is from's, unless replaced is nil.
func moveInto(from, to string, replaced func(path string)) error {
	entries, err := os.ReadDir(from)
	if errors.Is(err, fs.ErrNotExist) { // a task has removed it
		return nil
	}
	for _, entry := range entries {
		source, target := fspath.Join(from, entry.Name()), fspath.Join(to, entry.Name())
		switch there, absent := os.Lstat(target); {
		case err != nil:
		case absent == nil && there.IsDir() && entry.IsDir():
			err = errors.Join(moveInto(source, target, replaced), os.Remove(source))
		case absent == nil && replaced == nil:
			err = os.RemoveAll(source)
		default:
			if absent == nil {
				replaced(target)
			}
			err = errors.Join(os.RemoveAll(target), os.Rename(source, target))
		}
	}
	return err
}
