// Package tree writes one task's lines to files in many folders, and puts those in the job's output.
package tree

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/codec"
	"keyroute/internal/text/fastbytes"
)

// MaxFolders is how many folders one task may write to.
const MaxFolders = 200_000

// The files share the memory. A file is open only while its buffer is written, so names may come in any order.
const (
	memory    = 64 << 20
	minBuffer = 4 << 10
	maxBuffer = 128 << 10
)

// Tree is a folder in which a task has one file: at the top, or else in each subfolder.
type Tree struct {
	Root     string // in a temporary folder that the job's tasks share
	FileName string
	Suffix   string // of the codec, if any
	// Reserved holds the names that other tasks give their files, apart from those of parts.
	Reserved map[string]bool

	files      map[string]*file
	last       *file
	spellings  spellings
	bufferSize int // past which a buffer is written
	held       int // by all buffers
}

type file struct {
	folder  string
	buffer  []byte
	started bool // some lines are on disk. They are compressed only at the end, so that a file is one stream.
}

// Add appends a line, with its LF, to the file in a folder.
func (t *Tree) Add(folder, line []byte) error {
	f := t.last
	if f == nil || f.folder != string(folder) {
		if f = t.files[string(folder)]; f == nil {
			if err := t.checkFolder(string(folder)); err != nil {
				return err
			}
			f = t.newFile(string(folder))
		}
		t.last = f
	}
	return t.append(f, line)
}

// AddAtTop appends text to a file in Root itself. Even no text creates that file.
func (t *Tree) AddAtTop(text []byte) error {
	if t.last == nil {
		t.last = t.newFile("")
	}
	return t.append(t.last, text)
}

func (t *Tree) newFile(folder string) *file {
	if t.files == nil {
		t.files = map[string]*file{}
	}
	f := &file{folder: folder}
	t.files[folder] = f
	t.bufferSize = min(max(memory/4/len(t.files), minBuffer), maxBuffer)
	return f
}

func (t *Tree) append(f *file, line []byte) error {
	if len(line) > cap(f.buffer)-len(f.buffer) {
		if err := t.makeRoom(f, len(line)); err != nil {
			return err
		}
	}
	f.buffer = fastbytes.Append(f.buffer, line)
	return nil
}

// makeRoom writes a full buffer, and grows a small one.
func (t *Tree) makeRoom(f *file, length int) error {
	if t.held > memory {
		if err := t.eachFile(func(f *file, _ *codec.Series) error { return t.release(f) }); err != nil {
			return err
		}
		t.held = 0
	}
	if cap(f.buffer) >= t.bufferSize {
		if err := t.flush(f); err != nil {
			return err
		}
	}
	if needed := len(f.buffer) + length; needed > cap(f.buffer) {
		size := max(needed, min(4*needed, t.bufferSize))
		t.held += size - cap(f.buffer)
		f.buffer = append(make([]byte, 0, size), f.buffer...)
	}
	return nil
}

func (t *Tree) release(f *file) (err error) {
	if len(f.buffer) > 0 {
		err = t.flush(f)
	}
	f.buffer = nil
	return err
}

func (t *Tree) path(f *file) string { return fspath.Join(fspath.Join(t.Root, f.folder), t.FileName) }

func (t *Tree) flush(f *file) error {
	out, err := t.open(f, t.path(f))
	if err != nil {
		return err
	}
	_, err = out.Write(f.buffer)
	f.buffer, f.started = f.buffer[:0], true
	return errors.Join(err, out.Close())
}

func (t *Tree) open(f *file, path string) (*os.File, error) {
	if !f.started {
		if err := os.MkdirAll(fspath.Join(t.Root, f.folder), 0o777); err != nil {
			return nil, err
		}
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
}

// Close writes what is left, and compresses each file.
func (t *Tree) Close() error {
	return t.eachFile(func(f *file, series *codec.Series) error {
		if t.Suffix == "" {
			return t.flush(f)
		}
		return t.compress(f, series)
	})
}

// eachFile calls do on a few threads, each with a series of its own.
func (t *Tree) eachFile(do func(*file, *codec.Series) error) error {
	var group errgroup.Group
	work := make(chan *file, len(t.files))
	for _, f := range t.files {
		work <- f
	}
	close(work)
	for range min(runtime.GOMAXPROCS(0), 4) {
		group.Go(func() error {
			var series codec.Series
			for f := range work {
				if err := do(f, &series); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (t *Tree) compress(f *file, series *codec.Series) error {
	stored, err := t.open(f, t.path(f)+t.Suffix)
	if err != nil {
		return err
	}
	out, err := series.Encode(stored.Name(), stored)
	if err == nil && f.started {
		err = moveContents(out, t.path(f))
	}
	if err == nil {
		_, err = out.Write(f.buffer)
		err = cmp.Or(err, out.Close())
	}
	if err = errors.Join(err, stored.Close()); err != nil {
		return fmt.Errorf("cannot compress %s: %w", t.path(f), err)
	}
	return nil
}

func moveContents(out io.Writer, path string) error {
	in, err := os.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	_, err = io.Copy(out, in)
	return cmp.Or(err, os.Remove(path))
}
