package standin

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/process"
)

// A test suite runs in ever new folders, and each gets a home in the cache. So a home goes once its HDFS has.
//
// But a step that the script left running may still have the home on its PATH. Without it, that step's
// hadoop would be the installed one. So a home stays while any process could call it. The script's processes
// inherit a lock on it. Those that close their descriptors, as Python's children do, still have its variables.

// keptFor is how long a home stays after its last run has started, if its HDFS stays too.
const keptFor = 30 * 24 * time.Hour

// pruner removes homes from one folder.
type pruner struct {
	folder       string
	environments func() ([][]byte, error)
}

func newPruner(folder string) pruner { return pruner{folder, sync.OnceValues(process.Environments)} }

func (p pruner) removeAbandoned() {
	entries, _ := os.ReadDir(p.folder) // what is not removed only takes space
	for _, entry := range entries {
		h := home(fspath.Join(p.folder, entry.Name()))
		info, err := entry.Info()
		isOld := err == nil && time.Since(info.ModTime()) > keptFor
		if isOld || h.hasLostItsFiles() {
			p.removeIfIdle(h)
		}
	}
}

// hasLostItsFiles reports whether the home's HDFS, one of its mounts or its program is gone.
func (h home) hasLostItsFiles() bool {
	settings, err := h.readSettings()
	if err != nil {
		return false
	}
	needed := append(settings.readOnly(), h.join("bin/hadoop"), h.resolve(settings.Folder))
	return slices.ContainsFunc(needed, func(path string) bool {
		_, err := os.Stat(path)
		return errors.Is(err, fs.ErrNotExist)
	})
}

// removeIfIdle reports whether it has removed the home.
func (p pruner) removeIfIdle(h home) bool {
	if settings, err := os.OpenFile(h.join(settingsFile), os.O_RDWR, 0); err == nil {
		defer settings.Close()
		if syscall.Flock(int(settings.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
			return false
		}
	}
	environments, err := p.environments()
	namesHome := func(variables []byte) bool { return bytes.Contains(variables, []byte(h)) }
	if err != nil || slices.ContainsFunc(environments, namesHome) {
		return false
	}
	return os.RemoveAll(string(h)) == nil
}

// hold locks the home for as long as this process, or one that it starts, is running.
func (h home) hold() error {
	settings, err := os.Open(h.join(settingsFile))
	if err != nil {
		return err
	}
	defer settings.Close()
	_ = syscall.Flock(int(settings.Fd()), syscall.LOCK_SH) // on a disk with no locks, removeIfIdle gets none either
	// This copy stays open in children. Scripts use the descriptors up to 9 for themselves.
	if _, err := unix.FcntlInt(settings.Fd(), unix.F_DUPFD, 10); err != nil {
		return err
	}
	return os.Chtimes(string(h), time.Time{}, time.Now())
}
