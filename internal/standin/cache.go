package standin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/disk/replace"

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
	// One run at a time, so that none removes a home that another is about to hold.
	if folder, err := os.Open(parent); err == nil {
		defer folder.Close()
		_ = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX)
	}
	hash := sha256.Sum256(append([]byte(self), encoded...))
	pruner := newPruner(parent)
	for number := 0; ; number++ {
		h := home(fspath.Join(parent, fmt.Sprintf("%x-%d", hash[:8], number)))
		l := h.layoutFor(self, encoded)
		if h.has(l) {
			return h, h.hold()
		}
		if _, err := os.Lstat(string(h)); err == nil && !pruner.removeIfIdle(h) {
			continue
		}
		pruner.removeAbandoned()
		if err := h.create(l); err != nil {
			return "", err
		}
		return h, h.hold()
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

// create makes the home appear whole.
func (h home) create(l layout) error {
	return replace.NewFolder(string(h), func(draft string) error {
		return replace.Files(context.Background(), func(batch *replace.Batch) error { return home(draft).write(batch, l) })
	})
}

// has reports whether the home is as it was written, with no site file added.
func (h home) has(l layout) bool {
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
