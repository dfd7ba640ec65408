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
	"syscall"
	"time"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/disk/inuse"
	"keyroute/internal/hadoop/glob"
)

// Path is a place in HDFS or on the local file system, and what was there when it was resolved.
type Path struct {
	fileSystem
	Absolute string      // within its file system
	Info     fs.FileInfo // nil if nothing is there

	namespace *Namespace
	shown     string
	trail     *fspath.Trail // the folders that were listed on the way here
}

// String returns the path in the form that the user wrote: relative, absolute or a URI.
func (p Path) String() string { return p.shown }

// URI returns the path with its scheme and host.
func (p Path) URI() string {
	if p.Local {
		return "file:" + p.Absolute
	}
	return p.scheme + "://" + p.authority + p.Absolute
}

// OnDisk returns where the path is on this machine. Whoever opens that calls CheckLinks first.
func (p Path) OnDisk() string {
	if p.Local {
		return p.Absolute
	}
	if inMount, found := p.namespace.inMount(p.key()); found {
		return inMount
	}
	return path.Join(p.namespace.folder.Name(), p.key())
}

// IsBeside reports whether both paths are on one file system.
func (p Path) IsBeside(other Path) bool { return p.Local == other.Local && p.top == other.top }

// Name returns the last element, which is empty for the root.
func (p Path) Name() string { return p.Absolute[strings.LastIndex(p.Absolute, "/")+1:] }

// Exists reports whether anything is at the path.
func (p Path) Exists() bool { return p.Info != nil }

// IsDir reports whether a folder is at the path.
func (p Path) IsDir() bool { return p.Exists() && p.Info.IsDir() }

// IsLink reports whether the path's own name is a symbolic link.
func (p Path) IsLink() bool {
	info, err := p.disk().Lstat(p.key())
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// IsTaken reports whether a copy to p needs -f. To Hadoop, a dangling link is not there.
func (p Path) IsTaken() bool { return p.Exists() && p.Info.Mode()&fs.ModeSymlink == 0 }

// IsInside reports whether p is a folder or lies below it, by whatever links either is named.
// A local folder that only holds the HDFS folder does not count as being above what is in HDFS.
func (p Path) IsInside(folder Path) bool {
	if !p.Local && folder.Local && !fspath.Inside(folder.OnDisk(), p.namespace.folder.Name()) {
		return false
	}
	return fspath.Inside(p.OnDisk(), folder.OnDisk())
}

// IsHDFSFolder reports whether p is the local name of the folder that stands for HDFS.
func (p Path) IsHDFSFolder() bool { return p.Local && p.Exists() && p.namespace.isFolder(p.Info) }

// Size returns a file's length. In HDFS a folder has none.
func (p Path) Size() int64 {
	if p.IsDir() && !p.Local {
		return 0
	}
	return p.Info.Size()
}

func (p Path) disk() disk {
	var plain disk = p.namespace.folder
	if p.Local {
		plain = localDisk{}
	}
	if p.namespace.mounts == nil && p.namespace.readOnly == nil {
		return plain
	}
	return mountedDisk{plain, p.namespace, p.Local}
}

// key returns the path's name on its disk.
func (p Path) key() string { return cmp.Or(path.Clean(p.top + p.Absolute)[1:], ".") }

// Refresh returns the path with what is there now.
func (p Path) Refresh() (Path, error) {
	var err error
	if p.Info, err = p.disk().Stat(p.key()); err != nil {
		// A link that cannot be followed can still be listed and removed.
		p.Info, err = p.disk().Lstat(p.key())
	}
	if glob.IsAbsent(err) {
		return p, nil
	}
	return p, p.wrap(err)
}

// Parent returns the folder above p, shown as a URI.
func (p Path) Parent() (Path, error) {
	p.Absolute = path.Dir(p.Absolute)
	p.shown, p.trail = p.URI(), nil
	return p.Refresh()
}

// Root returns the top of the path's file system.
func (p Path) Root() (Path, error) {
	p.Absolute = "/"
	return p.Parent()
}

// Child returns the path of name inside p.
func (p Path) Child(name string) (Path, error) {
	if name == "" && p.shown == "." { // Hadoop cannot copy the root, which has no name, to here
		return Path{}, errEmpty
	}
	if !p.Local && strings.Contains(name, ":") {
		return Path{}, invalidName(path.Join(p.Absolute, name))
	}
	return p.child(name)
}

// child takes any name, so that one which is on disk already can still be listed and removed.
func (p Path) child(name string) (Path, error) {
	p.Absolute = path.Join(p.Absolute, name)
	if p.shown == "." {
		p.shown = name
	} else {
		p.shown = strings.TrimSuffix(p.shown, "/") + "/" + name
	}
	return p.Refresh()
}

// Children lists a folder in the order of the NameNode.
func (p Path) Children() ([]Path, error) {
	dir, err := p.disk().OpenFile(p.key(), os.O_RDONLY, 0)
	if err != nil {
		return nil, p.wrap(err)
	}
	defer dir.Close()
	info, err := dir.Stat()
	if err == nil {
		p.trail, err = p.trail.Enter(info)
	}
	if err != nil {
		return nil, p.wrap(err)
	}
	names, err := dir.Readdirnames(0)
	if err != nil {
		return nil, p.wrap(err)
	}
	slices.SortFunc(names, compareSigned)
	var children []Path
	for _, name := range names {
		child, err := p.child(name)
		if err != nil {
			return nil, err
		}
		if child.Exists() && (p.Local || child.key() != reservedName) { // another command may have removed it since
			children = append(children, child)
		}
	}
	return children, nil
}

// compareSigned compares bytes as Java does, so that those outside ASCII come first.
func compareSigned(a, b string) int {
	return slices.CompareFunc([]byte(a), []byte(b), func(x, y byte) int { return cmp.Compare(int8(x), int8(y)) })
}

// Walk visits p and all that is below it, each folder before its contents.
func (p Path) Walk(visit func(Path) error) error {
	if err := visit(p); err != nil || !p.IsDir() {
		return err
	}
	children, err := p.Children()
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := child.Walk(visit); err != nil {
			return err
		}
	}
	return nil
}

// CheckLinks fails if a link on the way to p, or below it, leads out of the HDFS folder.
func (p Path) CheckLinks() error {
	if p.Local {
		return nil
	}
	return p.Walk(func(below Path) error {
		if _, err := below.disk().Stat(below.key()); !glob.IsAbsent(err) {
			return below.wrap(err)
		}
		return nil
	})
}

// Open opens a file for reading. The script's run will then not replace it.
func (p Path) Open() (*os.File, error) {
	if err := inuse.Announce(inuse.File{Role: "what hadoop fs has read,", Path: p.OnDisk()}); err != nil {
		return nil, err
	}
	file, err := p.disk().OpenFile(p.key(), os.O_RDONLY, 0)
	if err != nil {
		return nil, p.wrap(err)
	}
	return file, nil
}

// Mkdir creates a folder, and fails if anything has that name.
func (p Path) Mkdir() error { return p.wrap(p.disk().Mkdir(p.key(), 0o777)) }

// MkdirAll creates a folder and those above it.
func (p Path) MkdirAll() error { return p.wrap(p.disk().MkdirAll(p.key(), 0o777)) }

// Remove removes a file or an empty folder.
func (p Path) Remove() error { return p.remove(p.disk().Remove) }

// RemoveAll removes a file, or a folder with its contents.
func (p Path) RemoveAll() error { return p.remove(p.disk().RemoveAll) }

func (p Path) remove(remove func(name string) error) error {
	if p.Absolute == "/" && p.top != "" {
		return p.Errorf("the top of a bucket cannot be removed")
	}
	if p.Absolute == "/" {
		return p.wrap(syscall.EIO) // HDFS's answer
	}
	return p.wrap(remove(p.key()))
}

// SetModified sets the time of the last change.
func (p Path) SetModified(when time.Time) error {
	return p.wrap(p.disk().Chtimes(p.key(), time.Time{}, when))
}

// Truncate shortens a file.
func (p Path) Truncate(size int64) error {
	return p.openAndFill(0, func(file *os.File) error { return file.Truncate(size) })
}

// Errorf returns an error about p, in the form that scripts know from Hadoop.
func (p Path) Errorf(format string, args ...any) error {
	return fmt.Errorf("`%s': %w", p, fmt.Errorf(format, args...))
}

// wrap rewords an error of the operating system, which would name the path on disk.
func (p Path) wrap(err error) error {
	if err == nil {
		return nil
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return p.Errorf("%w", capitalized{errno})
	}
	if strings.HasSuffix(err.Error(), "path escapes from parent") { // os.Root has no value for it
		return p.Errorf("a link leads out of the HDFS folder; copy the data in with -put")
	}
	return p.Errorf("%w", err)
}

// capitalized words an error number as C does, and so as Hadoop does.
type capitalized struct{ syscall.Errno }

func (c capitalized) Error() string {
	text := c.Errno.Error()
	return strings.ToUpper(text[:1]) + text[1:]
}

func (c capitalized) Unwrap() error { return c.Errno }

// Compare orders paths as Hadoop's client does: by their URIs, after escaping.
func Compare(a, b Path) int { return strings.Compare(escaped(a.Absolute), escaped(b.Absolute)) }

func escaped(name string) string {
	var out strings.Builder
	for _, c := range []byte(name) {
		if c <= ' ' || strings.IndexByte("\"#%<>?[\\]^`{|}", c) >= 0 {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}
