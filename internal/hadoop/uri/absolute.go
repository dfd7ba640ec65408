package uri

import (
	"path/filepath"
	"syscall"
)

// Absolute is filepath.Abs from the current folder's real path. In a folder that was
// entered through a link, .. then means what it does to the kernel and to Java.
func Absolute(path string) (string, error) {
	if filepath.IsAbs(path) {
		return filepath.Clean(path), nil
	}
	dir, err := syscall.Getwd()
	return filepath.Join(dir, path), err
}
