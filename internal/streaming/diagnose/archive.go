package diagnose

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"keyroute/internal/disk/fspath"
)

// This file explains archives that do not unpack as their author meant.

func (j *Job) taskSees(name string) bool {
	_, err := os.Stat(fspath.Join(j.Workspace.Shipped(), name))
	return err == nil
}

// misplacedHint explains a path into an archive that is one folder off, or returns "".
func (j *Job) misplacedHint(name string) string {
	for _, item := range j.Shipped {
		_, inside, found := strings.Cut("/"+name, "/"+item.Name+"/")
		if !item.Unpack || !found || j.taskSees(item.Name+"/"+inside) {
			continue
		}
		if folder := j.folderHolding(item.Name, inside); folder != "" {
			return fmt.Sprintf("the archive %s has one folder too many: the file is %s/%s, so use that path, or pack the archive from inside %s",
				path.Base(item.Path), folder, inside, path.Base(folder))
		}
		if _, higher, found := strings.Cut(inside, "/"); found && j.taskSees(item.Name+"/"+higher) {
			return fmt.Sprintf("the path %s/%s has one folder too many: the file is %[1]s/%[3]s", item.Name, inside, higher)
		}
	}
	return ""
}

// buriedModuleHint explains a Python module that lies one folder deep in an archive, or returns "".
func (j *Job) buriedModuleHint(module string) string {
	for _, item := range j.Shipped {
		for _, name := range []string{module + ".py", module + "/__init__.py"} {
			if hint := j.misplacedHint(item.Name + "/" + name); item.Unpack && strings.HasPrefix(hint, "the archive") {
				return hint
			}
		}
	}
	return ""
}

// folderHolding returns the folder, at the top of an archive, that holds name. It returns "" if none does.
func (j *Job) folderHolding(archive, name string) string {
	entries, _ := os.ReadDir(fspath.Join(j.Workspace.Shipped(), archive)) // what cannot be listed gives no hint
	for _, entry := range entries {
		if folder := archive + "/" + entry.Name(); j.taskSees(folder + "/" + name) {
			return folder
		}
	}
	return ""
}

// zippedLinkHint explains a link that a zip file has stored, if there is one that isCause. Otherwise it returns "".
func (j *Job) zippedLinkHint(isCause func(link string) bool) string {
	links := j.Workspace.ZippedLinks
	if i := slices.IndexFunc(links, isCause); i >= 0 {
		return links[i] + " is a link in its zip file, and Hadoop unpacks that as text which holds the target's name: pack with tar, or with zip and no -y"
	}
	return ""
}
