package hdfs

import (
	"fmt"
	"path"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/glob"
)

// DefaultFolder stands for HDFS unless the user names another.
const DefaultFolder = ".hdfs"

// Elsewhere says how a pattern that matches nothing could be found, or returns "".
func (n *Namespace) Elsewhere(pattern string) string {
	p, err := n.parse(pattern)
	if err != nil {
		return ""
	}
	if matches, _ := glob.Local(pattern); len(matches) > 0 && !p.Local {
		return pattern + " is on this machine but not in HDFS: copy it there with hadoop fs -put, or use localrun exec --local"
	}
	if user := n.userWhoFinds(p, pattern); user != "" {
		return fmt.Sprintf("%s would be found under another user name: set HADOOP_USER_NAME=%s", pattern, user)
	}
	for above := n.workingDir; ; above = fspath.Dir(above) {
		folder := fspath.Join(above, DefaultFolder)
		// To name a bucket would create it there.
		if other, err := Open(folder, n.User); err == nil && p.top == "" {
			found := splitURI(pattern).scheme != "file" && other.finds(pattern)
			_ = other.folder.Close()
			if found {
				return fmt.Sprintf("%s is in another folder that stands for HDFS: give localrun --hdfs %s", pattern, folder)
			}
		}
		if above == "/" {
			return ""
		}
	}
}

func (n *Namespace) finds(pattern string) bool {
	matches, _ := n.Glob(pattern)
	return len(matches) > 0 && matches[0].Exists()
}

// userWhoFinds looks for a path in the wrong home: a relative one that another
// user has, or one in another's home that a relative path has put in our own.
func (n *Namespace) userWhoFinds(p Path, pattern string) string {
	inHomes, isInHome := strings.CutPrefix(p.Absolute, "/user/")
	user, inHome, _ := strings.Cut(inHomes, "/")
	if p.Local || p.top != "" || !isInHome || inHome == "" {
		return ""
	}
	if user != n.User && n.finds(inHome) {
		return user
	}
	if matches, _ := n.Glob("hdfs:///user/*/" + inHome); len(matches) > 0 && !path.IsAbs(splitURI(pattern).path) {
		return strings.Split(matches[0].Absolute, "/")[2]
	}
	return ""
}
