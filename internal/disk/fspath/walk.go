package fspath

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
)

// The kernel ends a circle of links only after 40 turns. Two circles then give 2^40 paths.
// So a walk remembers the folders that it is in, and fails at the first that it would enter again.

// ErrCircle reports a folder that a link has put inside itself.
var ErrCircle = errors.New("a link leads in a circle, back to a folder above it: remove the link")

// Trail is the folders that a walk is in. The nil one is in none.
type Trail struct {
	folder Identity
	above  *Trail
}

// Enter returns the trail with one more folder, or ErrCircle.
func (t *Trail) Enter(folder fs.FileInfo) (*Trail, error) {
	entered := &Trail{Identify(folder), t}
	for ; t != nil; t = t.above {
		if t.folder == entered.folder {
			return nil, ErrCircle
		}
	}
	return entered, nil
}

// Entry is a file or folder that a walk has met.
type Entry struct {
	Path string
	Name string      // from the top of the walk, which is itself ""
	Info fs.FileInfo // of what a link leads to
	Err  error       // why there is no Info, as for a dangling link
}

// Walk visits top and all that is below it, through links. A folder comes before its contents, which
// are in the order of their names. If visit returns fs.SkipDir, the entry's contents are passed over.
func Walk(ctx context.Context, top string, visit func(Entry) error) error {
	return walk(ctx, Entry{Path: top}, nil, visit)
}

func walk(ctx context.Context, entry Entry, trail *Trail, visit func(Entry) error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	entry.Info, entry.Err = os.Stat(entry.Path)
	err := visit(entry)
	if errors.Is(err, fs.SkipDir) {
		return nil
	}
	if err != nil || entry.Err != nil || !entry.Info.IsDir() {
		return err
	}
	if trail, err = trail.Enter(entry.Info); err != nil {
		return fmt.Errorf("%s: %w", entry.Path, err)
	}
	children, err := os.ReadDir(entry.Path)
	if err != nil {
		return err
	}
	for _, child := range children {
		below := Entry{Path: Join(entry.Path, child.Name()), Name: path.Join(entry.Name, child.Name())}
		if err := walk(ctx, below, trail, visit); err != nil {
			return err
		}
	}
	return nil
}
