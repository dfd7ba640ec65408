// Package hdfs gives Hadoop's paths a meaning on one machine. HDFS is a folder,
// which no path or link leads out of. Each bucket is a folder hidden in it, and file: is the machine's own file system.
package hdfs

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"strings"

	"keyroute/internal/disk/fspath"
)

// Authority is the host and port of HDFS, where a path names none.
const Authority = "localhost:8020"

// Namespace resolves paths as one Hadoop client does.
type Namespace struct {
	User string

	folder     *os.Root // nil in standalone Hadoop
	mounts     []Mount
	readOnly   ReadOnly
	workingDir string
	// byDefault is where a path without a scheme lies.
	byDefault fileSystem
}

// fileSystem is this machine, HDFS or a bucket.
type fileSystem struct {
	Local             bool
	scheme, authority string
	top               string // a bucket's folder, from the top of the HDFS folder
}

// FileSystemURI returns the URI without a path.
func (f fileSystem) FileSystemURI() string {
	if f.Local {
		return "file:///"
	}
	return f.scheme + "://" + f.authority
}

// bucketStores gives each scheme its object store. The schemes of one store share their buckets.
var bucketStores = map[string]string{"s3": "s3", "s3a": "s3", "s3n": "s3", "gs": "gs", "oss": "oss", "abfs": "abfs", "abfss": "abfs"}

// Open returns the namespace whose HDFS is folder, an absolute path. Without a
// folder it is that of standalone Hadoop, in which plain paths are local.
func Open(folder, user string) (*Namespace, error) {
	workingDir, err := fspath.Absolute(".")
	if err != nil {
		return nil, fmt.Errorf("cannot find the current folder: %w", err)
	}
	n := &Namespace{User: user, workingDir: workingDir, byDefault: fileSystem{Local: folder == "", scheme: "hdfs", authority: Authority}}
	if folder != "" {
		if n.folder, err = os.OpenRoot(folder); err != nil {
			return nil, fmt.Errorf("cannot open the HDFS folder: %w", err)
		}
	}
	return n, nil
}

// MakeHome creates the user's home folder in HDFS, unless it exists.
func (n *Namespace) MakeHome() error {
	if n.folder == nil {
		return nil
	}
	home, err := n.Path("hdfs://" + n.home())
	if err != nil {
		return err
	}
	n.Share()
	if err := n.makeShared("user"); err != nil {
		return err
	}
	return home.MkdirAll()
}

func (n *Namespace) home() string { return "/user/" + n.User }

// reservedName is the folder, at the top of HDFS, in which localrun keeps its own files.
// No HDFS name has a colon, so no path leads there. Listings and globs leave it out.
const reservedName = ".localrun:"

// Reserved returns the path on disk of a folder that lies with HDFS but is no part of it. Without an HDFS it returns "".
func (n *Namespace) Reserved(name string) string {
	if n.folder == nil {
		return ""
	}
	return path.Join(n.folder.Name(), reservedName, name)
}

// MakeReserved creates the folder that Reserved names.
func (n *Namespace) MakeReserved(name string) error {
	if n.folder == nil {
		return nil
	}
	return n.makeShared(path.Join(reservedName, name))
}

// DefaultFS returns the URI of the file system that plain paths are in.
func (n *Namespace) DefaultFS() string { return n.byDefault.FileSystemURI() }

// SetDefaultFS applies the property fs.defaultFS, in any form that Hadoop takes.
func (n *Namespace) SetDefaultFS(uri string) error {
	if uri == "local" {
		uri = "file:///"
	} else if !strings.Contains(uri, "/") {
		uri = "hdfs://" + uri
	}
	root, err := n.parse(uri)
	if err != nil {
		return err
	}
	n.byDefault = root.fileSystem
	return nil
}

// Rename replaces the paths inside the HDFS folder that a message names by their URIs.
func (n *Namespace) Rename(message string) string {
	if n.folder == nil {
		return message
	}
	top := n.folder.Name()
	if buckets := n.Reserved("buckets"); strings.Contains(message, buckets) {
		for _, store := range bucketStores {
			message = strings.ReplaceAll(message, buckets+"/"+store+"/", store+"://")
		}
	}
	return strings.ReplaceAll(message, top+"/", n.Qualify("hdfs:///"))
}

// InvalidError is a text that cannot be a path. Hadoop counts it as bad usage.
type InvalidError string

func (e InvalidError) Error() string { return string(e) }

func invalidName(absolute string) error {
	return InvalidError(fmt.Sprintf("Pathname %s is not a valid DFS filename.", absolute))
}

// Path resolves a path or URI, with no wildcards. It need not exist.
func (n *Namespace) Path(text string) (Path, error) {
	p, err := n.parse(text)
	if err != nil {
		return Path{}, err
	}
	return p.Refresh()
}

// LocalPath resolves an argument that is local even without file:, such as the source of -put.
func (n *Namespace) LocalPath(text string) (Path, error) {
	given := splitURI(text)
	if given.scheme != "" && given.scheme != "file" {
		return Path{}, fmt.Errorf("`%s': a local path is needed here; -cp copies within HDFS", text)
	}
	if given.scheme == "" {
		given = location{path: text} // to a shell, //tmp is /tmp
	}
	if err := given.checkHost(); err != nil {
		return Path{}, err
	}
	if given.path == "" {
		return Path{}, errEmpty
	}
	p, err := n.localPath(given.path)
	if p.Exists() || err != nil {
		return p, err
	}
	// Hadoop reads these arguments as URIs, so scripts write a space as %20.
	if unescaped, err := url.PathUnescape(given.path); err == nil {
		return n.localPath(unescaped)
	}
	return p, nil
}

func (n *Namespace) localPath(name string) (Path, error) {
	p := Path{namespace: n, fileSystem: fileSystem{Local: true}, shown: name}
	p.Absolute = path.Clean(p.fromBase(name))
	return p.Refresh()
}

// Qualify returns a path or pattern as a full URI, or unchanged if it is not valid.
func (n *Namespace) Qualify(text string) string {
	p, err := n.parse(text)
	if err != nil {
		return text
	}
	return p.URI()
}

const errEmpty = InvalidError("Can not create a Path from an empty string")

// parse resolves text without looking at the disk.
func (n *Namespace) parse(text string) (Path, error) {
	if text == "" {
		return Path{}, errEmpty
	}
	given := splitURI(text)
	system, err := n.fileSystemOf(given, text)
	if err != nil {
		return Path{}, err
	}
	p := Path{namespace: n, fileSystem: system, shown: text}
	absolute := p.fromBase(given.path)
	if given.path == "" && p.top != "" { // s3://bucket
		absolute = "/"
	}
	p.Absolute = path.Clean(absolute)
	aboveRoot := strings.HasPrefix(path.Clean("."+absolute)+"/", "../")
	if !p.Local && (aboveRoot || strings.Contains(p.Absolute, ":")) {
		return Path{}, invalidName(absolute)
	}
	return p, nil
}

// fileSystemOf returns where a location lies. A bucket exists as soon as it is named.
func (n *Namespace) fileSystemOf(given location, text string) (fileSystem, error) {
	store, isBucket := bucketStores[given.scheme]
	switch {
	case given.scheme == "":
		return n.byDefault, given.checkHost()
	case given.scheme == "file":
		return fileSystem{Local: true}, given.checkHost()
	case given.scheme != "hdfs" && !isBucket:
		return fileSystem{}, fmt.Errorf("No FileSystem for scheme %q: localrun has only hdfs, file, s3, s3a, s3n, gs, oss and abfs", given.scheme) //nolint:staticcheck // Hadoop's words
	case n.folder == nil:
		return fileSystem{}, fmt.Errorf("`%s': there is no HDFS under localrun exec --local, and no bucket; leave --local out", text)
	case !isBucket && n.byDefault.scheme == "hdfs":
		return fileSystem{scheme: "hdfs", authority: cmp.Or(given.authority, n.byDefault.authority)}, nil
	case !isBucket:
		return fileSystem{scheme: "hdfs", authority: cmp.Or(given.authority, Authority)}, nil
	}
	bucket := given.authority
	// Keys may come before an @. In abfs, container@account is the name.
	if at := strings.LastIndex(bucket, "@"); store != "abfs" || strings.Contains(bucket[:at+1], ":") {
		bucket = bucket[at+1:]
	}
	if strings.Trim(bucket, ".") == "" {
		return fileSystem{}, InvalidError(fmt.Sprintf("%s names no bucket: write %s://BUCKET/PATH", text, given.scheme))
	}
	system := fileSystem{scheme: given.scheme, authority: bucket, top: "/" + path.Join(reservedName, "buckets", store, bucket)}
	return system, n.makeShared(system.top[1:])
}

// base returns the folder that a relative path starts from.
func (p Path) base() string {
	if p.Local {
		return p.namespace.workingDir
	}
	return p.namespace.home()
}

func (p Path) fromBase(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return p.base() + "/" + name
}

// location is a path as it was written. Unlike a URL, it has no escapes, query or fragment.
type location struct{ scheme, authority, path string }

func splitURI(text string) location {
	u := location{path: text}
	if scheme, rest, found := strings.Cut(text, ":/"); found && !strings.Contains(scheme, "/") {
		u.scheme = scheme
		u.path = "/" + rest
	}
	if rest, found := strings.CutPrefix(u.path, "//"); found && rest != "" {
		u.authority, _, _ = strings.Cut(rest, "/")
		u.path = rest[len(u.authority):]
	}
	return u
}

// checkHost refuses a host in a local or plain path. It is a slip, and to drop it would name another path.
func (u location) checkHost() error {
	if u.authority == "" || u.scheme == "file" && u.authority == "localhost" {
		return nil
	}
	return fmt.Errorf("`//%s%s': Hadoop takes the word after // for a host; write one slash, or three after file:", u.authority, u.path) //nolint:staticcheck // the colon is part of file:
}

// isFolder reports whether info describes the folder that stands for HDFS.
func (n *Namespace) isFolder(info fs.FileInfo) bool {
	if n.folder == nil || !info.IsDir() {
		return false
	}
	folder, err := n.folder.Stat(".")
	return err == nil && os.SameFile(info, folder)
}
