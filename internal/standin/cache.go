package standin

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"keyroute/internal/disk/fspath"

	"golang.org/x/sys/unix"
)

// This file keeps the homes of localrun exec, in the user's cache.

// cachedHome returns a home for the settings. A step that the script leaves running needs it after
// Exec has ended, so it stays. Runs with the same settings share it, unless a script has changed it.
func cachedHome(settings Settings) (home, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	encoded, err := settings.encode()
	if err != nil {
		return "", err
	}
	parent, err := homesFolder()
	if err != nil {
		return "", err
	}
	hash := sha256.Sum256(append([]byte(self), encoded...))
	for number := 0; ; number++ {
		h := home(fspath.Join(parent, fmt.Sprintf("%x-%d", hash[:8], number)))
		l := h.layoutFor(self, encoded)
		if _, err := os.Lstat(string(h)); err != nil {
			removeUnused(parent)
			if err := h.create(l); err != nil {
				return "", err
			}
		}
		if h.holds(l) {
			return h, os.Chtimes(string(h), time.Time{}, time.Now())
		}
	}
}

// homesFolder returns a folder of the user's own: in the cache, or else in the temporary folder.
func homesFolder() (string, error) {
	cache, err := os.UserCacheDir()
	if folder := fspath.Join(cache, "keyroute/homes"); err == nil && !strings.Contains(folder, ":") && os.MkdirAll(folder, 0o700) == nil && unix.Access(folder, unix.W_OK) == nil {
		return folder, nil
	}
	folder, err := fspath.Absolute(fspath.Join(os.TempDir(), fmt.Sprint("keyroute-homes-", os.Getuid())))
	if err = cmp.Or(err, os.MkdirAll(folder, 0o700)); err != nil {
		return "", err
	}
	if info, err := os.Lstat(folder); err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return "", fmt.Errorf("%s belongs to another user", folder)
	}
	return folder, nil
}

// keptFor is how long a home stays after its last run has started.
const keptFor = 30 * 24 * time.Hour

func removeUnused(parent string) {
	entries, _ := os.ReadDir(parent) // what is not removed only takes space
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.RemoveAll(fspath.Join(parent, entry.Name()))
		}
	}
}

// create makes the home appear whole. Another run may do so first.
func (h home) create(l layout) error {
	draft, err := os.MkdirTemp(fspath.Dir(string(h)), "draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := home(draft).write(l); err != nil {
		return err
	}
	if err := os.Rename(draft, string(h)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func (h home) write(l layout) error {
	var errs []error
	for name, text := range l.files {
		errs = append(errs, os.MkdirAll(fspath.Dir(h.join(name)), 0o777), os.WriteFile(h.join(name), []byte(text), 0o666))
	}
	for name, target := range l.links {
		errs = append(errs, os.MkdirAll(fspath.Dir(h.join(name)), 0o777), os.Symlink(target, h.join(name)))
	}
	return errors.Join(errs...)
}

// holds reports whether the home is as it was written, with no site file added.
func (h home) holds(l layout) bool {
	for name, text := range l.files {
		if stored, err := os.ReadFile(h.join(name)); err != nil || string(stored) != text {
			return false
		}
	}
	for name, target := range l.links {
		if stored, _ := os.Readlink(h.join(name)); stored != target {
			return false
		}
	}
	conf, err := os.ReadDir(h.join(confDir))
	return err == nil && !slices.ContainsFunc(conf, func(entry fs.DirEntry) bool { return l.files[confDir+"/"+entry.Name()] == "" })
}
