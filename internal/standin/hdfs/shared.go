package hdfs

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"syscall"
)

// Some folders serve every user of an HDFS: /user, the buckets, and those of records and stages. Whoever
// needs one first creates it, and that user's umask would lock out the others. So they get the access of HDFS itself.

// Share opens up the folders that were made before HDFS itself was shared.
func (n *Namespace) Share() {
	top, err := n.folder.Stat(".")
	if err != nil || top.Mode()&othersWrite == 0 {
		return
	}
	for _, pattern := range []string{"user", reservedName, reservedName + "/*", reservedName + "/buckets/*", reservedName + "/buckets/*/*"} {
		folders, _ := fs.Glob(n.folder.FS(), pattern) // the patterns are valid
		for _, folder := range folders {
			n.openUp(folder, top)
		}
	}
}

const othersWrite = 0o022

// makeShared creates a folder, and those above it, from the top of the HDFS folder.
func (n *Namespace) makeShared(name string) error {
	top, err := n.folder.Stat(".")
	if err != nil {
		return err
	}
	folder := "."
	for step := range strings.SplitSeq(name, "/") {
		folder = path.Join(folder, step)
		if err := n.folder.Mkdir(folder, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		n.openUp(folder, top)
	}
	return nil
}

// openUp lets all who may write to the top write to a folder. Only its owner can, so it ignores errors.
func (n *Namespace) openUp(name string, top fs.FileInfo) {
	info, err := n.folder.Lstat(name)
	if err != nil || !info.IsDir() || top.Mode()&othersWrite == 0 {
		return
	}
	if info.Mode() == top.Mode() && groupOf(info) == groupOf(top) {
		return
	}
	if folder, err := n.folder.Open(name); err == nil {
		defer folder.Close()
		isForAll := top.Mode()&0o002 != 0
		if folder.Chown(-1, groupOf(top)) == nil || isForAll {
			_ = folder.Chmod(top.Mode())
		}
	}
}

func groupOf(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Gid) }
