package tree

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"keyroute/internal/disk/fspath"
)

// A Mac's disk takes DE and de for one name, and so would mix the lines of two folders. They may
// come from two tasks, and then meet only when those are committed. So on such a disk, the tasks
// also create each folder in one shared place, and note there how they spell it.

// spellings is that place. It lies among the job's temporary files.
type spellings string

// openSpellings returns "" if the disk tells all names apart.
func openSpellings(folder string) (spellings, error) {
	const probe = "_spellings-\u00e9"
	own := fspath.Join(folder, probe)
	if err := os.MkdirAll(own, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	for _, other := range []string{"_SPELLINGS-\u00e9", "_spellings-e\u0301"} {
		if _, err := os.Stat(fspath.Join(folder, other)); err == nil {
			return spellings(own), nil
		}
	}
	_ = os.Remove(own) // another task may have done so
	return "", nil
}

// check fails if this disk takes a folder, or one above it, for another that the job writes.
func (s spellings) check(folder string) error {
	for ; s != "" && folder != "."; folder = path.Dir(folder) {
		notes := fspath.Join(string(s), folder+"/_spelled")
		own := fmt.Sprintf("%x", sha256.Sum256([]byte(folder)))
		if err := os.MkdirAll(fspath.Join(notes, own), 0o777); err != nil {
			return err
		}
		all, err := os.ReadDir(notes)
		if err != nil {
			return err
		}
		if len(all) > 1 {
			return NameError{fmt.Errorf("would be mixed with another, since this disk does not tell %q from a name that differs only in case or in how accents are encoded: "+
				"make the job write one spelling, or use a disk that tells them apart", folder)}
		}
	}
	return nil
}
