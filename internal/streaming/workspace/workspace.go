// Package workspace gives tasks their folders, as a cluster's node does: shipped
// files are copied once, read-only, each into a folder of its own. Each task gets a private folder of links to them.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/disk/scratch"
	"keyroute/internal/hadoop/jobconf"
)

// Workspace is a job's temporary folder, which only its user can enter.
type Workspace struct {
	// ZippedLinks are the links that zip files held, as a task names them. As on a cluster, each has become a file of text.
	ZippedLinks []string
	// Originals has the absolute path of each item, by that of its copy.
	Originals map[string]string

	dir   string
	links []link

	made     atomic.Int64 // tasks' folders
	temps    spares
	removing errgroup.Group
}

// link is an entry of each task's folder.
type link struct{ name, target string }

// New copies the items into a new workspace.
func New(ctx context.Context, items []jobconf.ShippedFile) (*Workspace, error) {
	dir, err := os.MkdirTemp("", "keyroute-job-")
	if err == nil {
		dir, err = fspath.Absolute(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot create a temporary folder; set TMPDIR: %w", err)
	}
	w := &Workspace{dir: dir, Originals: map[string]string{}}
	w.removing.SetLimit(2) // so that little of what tasks have left is still on the disk
	for i, item := range items {
		own := fspath.Join(dir, fmt.Sprint("filecache/", i))
		w.links = append(w.links, link{item.Name, fspath.Join(own, filepath.Base(item.Path))})
		w.Originals[w.links[i].target], _ = fspath.Absolute(item.Path) // ship reports a folder that is gone
		if err := w.ship(ctx, item, own); err != nil {
			w.Close()
			if errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) {
				return nil, fmt.Errorf("cannot ship %s to the temporary folder; free some space or set TMPDIR: %w", item.Path, err)
			}
			return nil, fmt.Errorf("cannot ship %s: %w", item.Path, err)
		}
	}
	if len(items) == 0 {
		return w, nil
	}
	if err := makeLinks(w.Shipped(), w.links); err != nil {
		w.Close()
		return nil, fmt.Errorf("cannot link the shipped files: %w", err)
	}
	return w, nil
}

func makeLinks(dir string, links []link) error {
	err := os.Mkdir(dir, 0o700)
	for _, l := range links {
		path := fspath.Join(dir, l.name)
		if err == nil && strings.Contains(l.name, "/") {
			err = os.MkdirAll(fspath.Dir(path), 0o700)
		}
		if err == nil {
			err = os.Symlink(l.target, path)
		}
	}
	return err
}

// Dir returns the workspace's own folder.
func (w *Workspace) Dir() string { return w.dir }

// Shipped returns a folder that looks as a task's folder does before the task starts.
func (w *Workspace) Shipped() string { return fspath.Join(w.dir, "shipped") }

// AddFile writes a file of our own to a new folder, and returns that folder.
func (w *Workspace) AddFile(name string, text []byte) (dir string, err error) {
	if dir, err = os.MkdirTemp(w.dir, "own-"); err != nil {
		return "", err
	}
	return dir, os.WriteFile(fspath.Join(dir, name), text, 0o600) //nolint:forbidigo // the folder is new
}

// CanExecute reports whether programs in the workspace can run. On a file system mounted noexec they cannot.
func (w *Workspace) CanExecute() bool {
	probe, err := os.CreateTemp(w.dir, "probe-")
	if err != nil {
		return true // nothing says otherwise
	}
	defer os.Remove(probe.Name())
	defer probe.Close()
	return probe.Chmod(0o700) != nil || unix.Access(probe.Name(), unix.X_OK) == nil
}

// Close removes the workspace.
func (w *Workspace) Close() {
	_ = w.removing.Wait()
	scratch.RemoveAll(w.dir)
}

// Task is the folder of one task. Dir is "" unless it is private.
type Task struct{ Dir, Temp string }

// NewTask makes a task's folder. If the task works elsewhere, it needs only a folder for temporary files.
// A private folder is always new: a process that outlives its task is still in the old one.
func (w *Workspace) NewTask(name string, isPrivate bool) (Task, error) {
	dir := fspath.Join(w.dir, fmt.Sprint(name, "-", w.made.Add(1))) // an earlier folder of that name may still be there
	if !isPrivate {
		return Task{Temp: dir}, w.temps.make(dir)
	}
	task := Task{dir, fspath.Join(dir, "tmp")}
	err := makeLinks(dir, w.links)
	if err == nil {
		err = os.MkdirAll(task.Temp, 0o700)
	}
	return task, err
}

// EndTask takes back a task's folder. Removing it waits for the disk, so that is done in the background.
func (w *Workspace) EndTask(task Task) {
	if task.Dir == "" && w.temps.keep(task.Temp) {
		return
	}
	w.removing.Go(func() error {
		_ = unix.Rmdir(task.Temp) // most tasks leave nothing, and an empty folder needs no listing
		scratch.RemoveAll(cmp.Or(task.Dir, task.Temp))
		return nil
	})
}

// Keep moves what a task has made in its private folder to a new one. If it has made nothing, there is none.
func (w *Workspace) Keep(task Task, kept string) error {
	for _, l := range w.links {
		linked := fspath.Join(task.Dir, l.name)
		if target, _ := os.Readlink(linked); target == l.target {
			_ = os.Remove(linked) // at worst, the link is kept too
		}
		for folder := path.Dir(l.name); strings.Trim(folder, "./") != ""; folder = path.Dir(folder) {
			_ = unix.Rmdir(fspath.Join(task.Dir, folder))
		}
	}
	_ = unix.Rmdir(task.Temp)
	if unix.Rmdir(task.Dir) == nil {
		return nil
	}
	return os.Rename(task.Dir, kept) //nolint:forbidigo // it replaces nothing: both folders are this run's own
}

// Borrow links what is in dir into each task's folder, under the names that no shipped file has.
func (w *Workspace) Borrow(dir string) error {
	dir, err := fspath.Absolute(dir)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err = cmp.Or(err, os.MkdirAll(w.Shipped(), 0o700)); err != nil {
		return err
	}
	for _, entry := range entries {
		l := link{entry.Name(), fspath.Join(dir, entry.Name())}
		path := fspath.Join(w.Shipped(), l.name)
		if _, err := os.Lstat(path); err == nil || l.name == "tmp" { // a task has its own tmp
			continue
		}
		if err := os.Symlink(l.target, path); err != nil {
			return err
		}
		w.links = append(w.links, l)
	}
	return nil
}
