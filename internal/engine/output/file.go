package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"keyroute/internal/disk/fspath"
)

// writebackEvery starts the disk early, so that the final sync has little left to wait for.
const writebackEvery = 2 << 20

// File is a file of a Folder. Writes are not buffered.
type File struct {
	folder          *Folder
	name            string
	file            *os.File
	size, writeback int64
}

// Append opens the file of that name for writing at its end, creating it if need be.
func (f *Folder) Append(name string) (*File, error) {
	w := &File{folder: f, name: name}
	var err error
	if w.file, err = os.OpenFile(fspath.Join(f.Dir(), name), os.O_WRONLY|os.O_CREATE, 0o666); err == nil {
		w.size, err = w.file.Seek(0, io.SeekEnd)
		w.writeback = w.size &^ (writebackEvery - 1)
	}
	return w, w.explain(err)
}

func (w *File) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	w.size += int64(n)
	if w.size-w.writeback >= writebackEvery {
		end := w.size &^ (writebackEvery - 1) // a page under writeback would stall the next write to it
		startWriteback(w.file, w.writeback, end-w.writeback)
		w.writeback = end
	}
	return n, w.explain(err)
}

// Finish syncs and closes the file in the background. The folder is published only if that succeeds.
func (w *File) Finish() {
	w.folder.closing.Go(func() error {
		var err error
		if w.size > 0 && w.folder.target != "" { // an empty file is synced with its folder
			err = w.file.Sync()
		}
		return w.explain(errors.Join(err, w.file.Close()))
	})
}

// Close closes the file without a sync, for one that will be opened again or discarded.
func (w *File) Close() error { return w.explain(w.file.Close()) }

// explain names the file as the user will know it, not by its place in the stage.
func (w *File) explain(err error) error {
	if err == nil {
		return nil
	}
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	if w.folder.target == "" {
		return fmt.Errorf("cannot write %s to the temporary folder; free some space or set TMPDIR: %w", w.name, err)
	}
	return fmt.Errorf("cannot write %s: %w", fspath.Join(w.folder.name, w.name), err)
}
