// Package scratch holds data that is too large for memory, in temporary files that nothing can leave behind.
package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// File creates a file in TMPDIR that has no name. It is gone once it is closed, or the process is killed.
func File() (*os.File, error) {
	file, err := os.CreateTemp("", "keyroute-spill-")
	if err != nil {
		return nil, Explain(err)
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, Explain(errors.Join(err, file.Close()))
	}
	return file, nil
}

// Explain adds the cure to the error of a write to such a file. It returns nil for nil.
func Explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot spill to the temporary folder; free some space or set TMPDIR: %w", err)
}

// RemoveAll deletes a temporary folder, even if a program has locked parts of it.
func RemoveAll(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}
