// Package replace is the one way in which a file takes the place of another.
//
// Writing over a file destroys it before the new one is whole, so a full disk or a signal would
// cost both. Here the new file is first a draft, with a hidden name beside the old one. A rename
// then gives it its place. After an error the old file is as it was, and no draft is left.
//
// A signal is such an error if it ends the context. Only kill -9 leaves a .keyroute-draft-*.
package replace

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"keyroute/internal/disk/fspath"
)

// Fill writes the contents of a file.
type Fill func(io.Writer) error

// Bytes is the Fill of contents that are in memory.
func Bytes(contents []byte) Fill {
	return func(out io.Writer) error {
		_, err := out.Write(contents)
		return err
	}
}

// CopyOf is the Fill of the contents of another file.
func CopyOf(path string) Fill {
	return func(out io.Writer) error {
		source, err := os.Open(path)
		if err != nil {
			return err
		}
		defer source.Close()
		_, err = io.Copy(out, source)
		return err
	}
}

// The modes of a new file, before the umask. One that replaces another has the mode of that.
const (
	Plain      fs.FileMode = 0o666
	Executable fs.FileMode = 0o777
)

// File replaces the file that path leads to, or creates it. A link on the way stays.
func File(ctx context.Context, path string, mode fs.FileMode, fill Fill) error {
	return Files(ctx, func(batch *Batch) error { return batch.Write(fspath.WithoutLinks(path), mode, fill) })
}

// NewFolder makes a folder appear with all the files that fill puts in it. If another process is first, its folder stays.
func NewFolder(path string, fill func(draft string) error) error {
	draft := draftBeside(path)
	if err := os.Mkdir(draft, 0o700); err != nil {
		return explain(path, err)
	}
	defer os.RemoveAll(draft)
	if err := fill(draft); err != nil {
		return err
	}
	if err := os.Rename(draft, path); !errors.Is(err, fs.ErrExist) {
		return explain(path, err)
	}
	return nil
}

func draftBeside(path string) string {
	return fspath.Join(fspath.Dir(path), ".keyroute-draft-"+rand.Text()[:13])
}

// fillBuffered calls fill with a writer that fails once ctx has ended, and whose errors name path.
func fillBuffered(ctx context.Context, file *os.File, path string, fill Fill) error {
	out := bufio.NewWriterSize(stoppableWriter{ctx, file, path}, 64<<10)
	if err := fill(out); err != nil {
		return err
	}
	return out.Flush()
}

type stoppableWriter struct {
	ctx  context.Context
	file *os.File
	path string
}

func (w stoppableWriter) Write(data []byte) (int, error) {
	if w.ctx.Err() != nil {
		return 0, context.Cause(w.ctx)
	}
	n, err := w.file.Write(data)
	return n, explain(w.path, err)
}

// explain names the file that the user knows, in place of its draft. It returns nil for nil.
func explain(path string, err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("cannot write %s: %w: free some space on the disk of %s", path, err, fspath.Dir(path))
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
