package hdfs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"keyroute/internal/disk/fspath"
)

// On disk, a mount is only an empty folder. A link there would outlast the run, and would
// let a plain rm reach the user's data. Commands know the mounts, and read through them.

// Mount shows a local folder in HDFS or in a bucket.
type Mount struct {
	Dir   string // absolute, and without links
	Point string // from the top of the HDFS folder
}

// NewMount checks DIR:PATH, and creates the empty folder.
func (n *Namespace) NewMount(text string) (Mount, error) {
	dir, name, _ := strings.Cut(text, ":")
	if dir == "" || name == "" {
		return Mount{}, errors.New("give a local folder and its path, as in --mount data:/logs")
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return Mount{}, fmt.Errorf("%s, before the first colon, is no folder", dir)
	}
	dir, err := fspath.Absolute(dir)
	point, pathErr := n.Path(name)
	if err = cmp.Or(err, pathErr); err != nil {
		return Mount{}, err
	}
	mount := Mount{fspath.WithoutLinks(dir), point.key()}
	switch _, isInMount := n.inMount(mount.Point); {
	case !point.Local && slices.Contains(n.mounts, mount): // an outer run has made it
		return mount, nil
	case point.Local || mount.Point == ".":
		return Mount{}, errors.New("the path must be in a bucket, or in HDFS below its top")
	case fspath.Inside(mount.Dir, n.folder.Name()):
		return Mount{}, errors.New("that folder is inside the one that stands for HDFS, where it could be removed")
	case isInMount || point.MountsBelow() != nil:
		return Mount{}, errors.New("one mount cannot lie inside another")
	}
	if err := point.MkdirAll(); err != nil {
		return Mount{}, err
	}
	if point, err = point.Refresh(); err != nil {
		return Mount{}, err
	}
	return mount, point.Walk(func(below Path) error { // earlier mounts leave empty folders
		if below.IsDir() {
			return nil
		}
		return fmt.Errorf("%s is not empty: remove what it holds, or choose another path", point.URI())
	})
}

// Mount makes a mount from NewMount visible.
func (n *Namespace) Mount(mount Mount) { n.mounts = append(n.mounts, mount) }

// ReadOnly is some local folders that are mounted, and so must not change.
type ReadOnly []string

// Protect refuses from now on to change the folders by their local names.
func (n *Namespace) Protect(folders ReadOnly) { n.readOnly = folders }

// Check fails if a write to a local path would change one of the folders.
func (r ReadOnly) Check(local string) error { return r.check(local, throughLink) }

func (r ReadOnly) check(local string, touched reach) error {
	for _, folder := range r {
		if touched.changes(local, folder) {
			return errReadOnly(folder)
		}
	}
	return nil
}

func errReadOnly(folder string) error {
	return fmt.Errorf("Read-only file system: --mount shows %s", folder) //nolint:staticcheck // as C words it
}

// inMount returns the local path that a name in the HDFS folder stands for.
func (n *Namespace) inMount(name string) (local string, found bool) {
	for _, mount := range n.mounts {
		if below, found := strings.CutPrefix(name+"/", mount.Point+"/"); found {
			return path.Join(mount.Dir, below), true
		}
	}
	return "", false
}

// MountsBelow returns the mounts that lie inside a folder.
func (p Path) MountsBelow() (below []Path) {
	for _, mount := range p.namespace.mounts {
		if name, found := strings.CutPrefix("/"+mount.Point, path.Clean(p.top+p.Absolute)); found && !p.Local && name != "" {
			if inner, err := p.child(name); err == nil && inner.key() == mount.Point && !strings.Contains(name, reservedName) {
				below = append(below, inner)
			}
		}
	}
	return below
}

// CheckWritable fails for a path in a mount.
func (p Path) CheckWritable() error {
	return p.wrap(mountedDisk{nil, p.namespace, p.Local}.refuse(p.key(), throughLink))
}

// mountedDisk is a disk with mounts. It reads through them, and refuses to change them by any of their names.
type mountedDisk struct {
	plain     disk
	namespace *Namespace
	isLocal   bool
}

// reach is what a change to a name touches.
type reach int

const (
	throughLink reach = iota // the file that it leads to
	ownEntry                 // the name itself, and all that is below it
)

// changes reports whether a change to a local path would change what is in a folder.
func (r reach) changes(local, folder string) bool {
	if r == throughLink {
		return fspath.Inside(local, folder)
	}
	if _, err := os.Readlink(local); err == nil { // only the link itself would change
		return fspath.Inside(path.Dir(local), folder)
	}
	return fspath.Inside(local, folder) || fspath.Inside(folder, local)
}

func (d mountedDisk) refuse(name string, touched reach) error {
	n := d.namespace
	if d.isLocal {
		return n.readOnly.check("/"+name, touched)
	}
	for _, mount := range n.mounts {
		if top := n.folder.Name(); touched.changes(path.Join(top, name), path.Join(top, mount.Point)) {
			return errReadOnly(mount.Dir)
		}
	}
	return nil
}

// reading returns the disk that has a name, and the name there.
func (d mountedDisk) reading(name string) (disk, string) {
	if local, found := d.namespace.inMount(name); found && !d.isLocal {
		return localDisk{}, local[1:]
	}
	return d.plain, name
}

func (d mountedDisk) change(name string, touched reach, do func() error) error {
	if err := d.refuse(name, touched); err != nil {
		return err
	}
	return do()
}

func (d mountedDisk) Stat(name string) (fs.FileInfo, error) {
	from, name := d.reading(name)
	return from.Stat(name)
}

func (d mountedDisk) Lstat(name string) (fs.FileInfo, error) {
	from, name := d.reading(name)
	return from.Lstat(name)
}

func (d mountedDisk) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	if flag&(os.O_WRONLY|os.O_RDWR|os.O_CREATE|os.O_TRUNC) != 0 {
		if err := d.refuse(name, throughLink); err != nil {
			return nil, err
		}
	}
	from, name := d.reading(name)
	return from.OpenFile(name, flag, perm)
}

func (d mountedDisk) Mkdir(name string, perm fs.FileMode) error {
	return d.change(name, throughLink, func() error { return d.plain.Mkdir(name, perm) })
}

func (d mountedDisk) MkdirAll(name string, perm fs.FileMode) error {
	if info, err := d.Stat(name); err == nil && info.IsDir() {
		return nil
	}
	return d.change(name, throughLink, func() error { return d.plain.MkdirAll(name, perm) })
}

func (d mountedDisk) Rename(from, to string) error {
	if err := d.refuse(from, ownEntry); err != nil {
		return err
	}
	return d.change(to, ownEntry, func() error { return d.plain.Rename(from, to) })
}

func (d mountedDisk) Remove(name string) error {
	return d.change(name, ownEntry, func() error { return d.plain.Remove(name) })
}

func (d mountedDisk) RemoveAll(name string) error {
	return d.change(name, ownEntry, func() error { return d.plain.RemoveAll(name) })
}

func (d mountedDisk) Chtimes(name string, accessed, modified time.Time) error {
	return d.change(name, throughLink, func() error { return d.plain.Chtimes(name, accessed, modified) })
}
