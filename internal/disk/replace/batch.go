package replace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"keyroute/internal/disk/fspath"
)

// Batch is some changes to files, of which all are made or none. Each is to a name itself: a link there is replaced.
type Batch struct {
	ctx        context.Context
	changes    []change
	newFolders []string // the outer ones first
}

type change struct {
	path   string
	draft  string // "" removes the file
	backup string // has the old file, if there was one, until all changes are made
}

// Files calls prepare, and then makes the changes that it has asked for, in their order.
func Files(ctx context.Context, prepare func(*Batch) error) error {
	b := &Batch{ctx: ctx}
	err := prepare(b)
	if err == nil {
		err = context.Cause(ctx)
	}
	if err == nil {
		err = b.commit()
	}
	if err != nil {
		b.discard()
	}
	return err
}

// Write drafts a file.
func (b *Batch) Write(path string, mode fs.FileMode, fill Fill) error {
	draft, err := b.addDraft(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(path)
	hasOld := err == nil && old.Mode().IsRegular()
	if hasOld {
		mode = 0o600 // nobody may open it before it has the old file's mode
	}
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return explain(path, err)
	}
	defer file.Close()
	if err := fillBuffered(b.ctx, file, path, fill); err != nil {
		return err
	}
	if hasOld {
		copyAccess(file, old)
		// Without this, a power cut could keep the rename and lose the contents, and so both files.
		if err := file.Sync(); err != nil {
			return explain(path, err)
		}
	}
	return explain(path, file.Close())
}

// copyAccess gives a file the owner, group and mode of another, as far as the user and the disk allow.
func copyAccess(file *os.File, old fs.FileInfo) {
	system, mode := old.Sys().(*syscall.Stat_t), old.Mode().Perm()
	if file.Chown(-1, int(system.Gid)) != nil {
		mode = mode&^0o070 | mode&0o007<<3 // our own group gets only what all others had
	}
	_ = file.Chmod(mode)
	_ = file.Chown(int(system.Uid), -1)
}

// Link drafts a symbolic link.
func (b *Batch) Link(path, target string) error {
	draft, err := b.addDraft(path)
	if err != nil {
		return err
	}
	return explain(path, os.Symlink(target, draft))
}

// Remove notes a file to remove. It need not exist.
func (b *Batch) Remove(path string) { b.changes = append(b.changes, change{path: path}) }

// MakeFolder creates a folder and those above it, at once. They go again if the batch fails.
func (b *Batch) MakeFolder(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil
	}
	if above := fspath.Dir(path); above != path {
		if err := b.MakeFolder(above); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return explain(path, err)
	}
	b.newFolders = append(b.newFolders, path)
	return nil
}

// addDraft notes a change, and returns the name for its draft.
func (b *Batch) addDraft(path string) (string, error) {
	if err := b.MakeFolder(fspath.Dir(path)); err != nil {
		return "", err
	}
	draft := draftBeside(path)
	b.changes = append(b.changes, change{path: path, draft: draft})
	return draft, nil
}

// commit makes the changes. No signal stops it, since it only renames.
func (b *Batch) commit() error {
	for i := range b.changes {
		c := &b.changes[i]
		isLast := i == len(b.changes)-1
		if err := c.make(!isLast); err != nil {
			return errors.Join(explain(c.path, err), c.restore(), undo(b.changes[:i]))
		}
	}
	for _, c := range b.changes {
		if c.backup != "" {
			_ = os.Remove(c.backup) // all is done, and it only takes space
		}
	}
	return nil
}

func (c *change) make(mayBeUndone bool) error {
	old, err := os.Lstat(c.path)
	exists := err == nil
	if exists && old.IsDir() {
		return syscall.EISDIR
	}
	if exists && mayBeUndone {
		if err := c.backUp(); err != nil {
			return err
		}
	}
	if c.draft != "" {
		return os.Rename(c.draft, c.path)
	}
	if err := os.Remove(c.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// backUp gives the old file a second name, so that a reader meets it or the new one, and never neither.
// That takes a disk with hard links, and a file of our own. Any other is moved aside.
func (c *change) backUp() error {
	backup := draftBeside(c.path)
	if !isOwn(c.path) || os.Link(c.path, backup) != nil {
		if err := os.Rename(c.path, backup); err != nil {
			return err
		}
	}
	c.backup = backup
	return nil
}

func isOwn(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}

// restore puts the old file back, if it has a backup.
func (c *change) restore() error {
	if c.backup == "" {
		return nil
	}
	if err := os.Rename(c.backup, c.path); err != nil {
		return fmt.Errorf("the old %s is kept as %s: %w", c.path, c.backup, err)
	}
	_ = os.Remove(c.backup) // a rename does nothing if both are names of one file
	return nil
}

func undo(made []change) (err error) {
	for _, c := range slices.Backward(made) {
		if c.backup == "" && c.draft != "" {
			err = errors.Join(err, os.Remove(c.path))
		}
		err = errors.Join(err, c.restore())
	}
	return err
}

// discard removes what a batch that has failed has created.
func (b *Batch) discard() {
	for _, c := range b.changes {
		if c.draft != "" {
			_ = os.Remove(c.draft) // it may never have been made
		}
	}
	for _, folder := range slices.Backward(b.newFolders) {
		_ = os.Remove(folder) // unless others have put files in it
	}
}
