package replace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/process"
)

// Kind is a kind of file that an option has a run write, such as a report.
//
// One forgotten word makes the option name the user's script. So such a file replaces
// only an empty file, or one of its own kind. A stream is written to.
type Kind struct {
	Name string // as in "a report"
	// Recognizes reads as much of a file as it needs, and reports whether any release has written it.
	Recognizes func(io.Reader) bool
}

// Check fails if Write would, so that a job need not run in vain.
func (k Kind) Check(path string) error {
	if ownStream(path) != nil {
		return nil
	}
	err := unix.Access(path, unix.W_OK)
	exists := !errors.Is(err, fs.ErrNotExist)
	if exists && err != nil {
		return explain(path, err)
	}
	if exists && IsStream(path) {
		return nil
	}
	if strings.HasSuffix(path, "/") {
		return explain(path, syscall.EISDIR)
	}
	if exists {
		if err := k.checkContents(path); err != nil {
			return err
		}
	}
	folder := fspath.Dir(fspath.WithoutLinks(path))
	if err := unix.Access(folder, unix.W_OK); err != nil {
		return fmt.Errorf("cannot write %s in the folder %s: %w", path, folder, err)
	}
	return nil
}

func (k Kind) checkContents(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return explain(path, err)
	case info.IsDir():
		return explain(path, syscall.EISDIR)
	case info.Size() == 0:
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot tell whether %s is %s: %w", path, k.Name, err)
	}
	defer file.Close()
	if !k.Recognizes(file) {
		return fmt.Errorf("%s exists and is not %s, so it is not replaced: choose another name, or remove it", path, k.Name)
	}
	return nil
}

// Write checks the file again, since the job may have written it meanwhile, and then replaces it.
func (k Kind) Write(ctx context.Context, path string, fill Fill) error {
	if err := k.Check(path); err != nil {
		return err
	}
	if !IsStream(path) {
		return File(ctx, path, Plain, fill)
	}
	// A pipe blocks until someone reads it.
	_, err := process.Abandonable(ctx, func() (struct{}, error) { return struct{}{}, writeStream(ctx, path, fill) })
	return err
}

func writeStream(ctx context.Context, path string, fill Fill) (err error) {
	stream := ownStream(path)
	if stream == nil {
		if stream, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return explain(path, err)
		}
		defer stream.Close()
	}
	return fillBuffered(ctx, stream, path, fill)
}

// IsStream reports whether path can only be written to: a device, a pipe, or a file that the caller has opened for us.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	return !info.Mode().IsRegular() || ownStream(path) != nil || isOpenForWriting(path)
}

// ownStream returns stdout or stderr, if path leads to it. Opening it again would start at another offset, or fail.
func ownStream(path string) *os.File {
	info, err := os.Stat(path)
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if own, ownErr := stream.Stat(); err == nil && ownErr == nil && os.SameFile(info, own) {
			return stream
		}
	}
	return nil
}

// isOpenForWriting reports whether path is such as /dev/fd/3, after 3>file.
func isOpenForWriting(path string) bool {
	var descriptor uintptr
	if _, err := fmt.Sscanf(strings.Replace(path, "/proc/self/", "/dev/", 1), "/dev/fd/%d\n", &descriptor); err != nil {
		return false
	}
	flags, err := unix.FcntlInt(descriptor, unix.F_GETFL, 0)
	return err == nil && flags&unix.O_ACCMODE != unix.O_RDONLY
}
