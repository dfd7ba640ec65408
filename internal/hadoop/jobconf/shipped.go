package jobconf

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/uri"
)

// ShippedFile is a file, folder or archive to ship.
type ShippedFile struct {
	Path   string
	Name   string // in the task's folder
	Unpack bool
}

// Shipment is an entry in the list of an option that ships files: LOCATION[#NAME],...
type Shipment struct {
	Option, Location string
	Alias            string
	hasAlias         bool
}

// IsCached reports whether the option is one of the older two, in which a plain path is on the default file system.
func (s Shipment) IsCached() bool { return strings.HasPrefix(s.Option, "cache") }

// Shipments lists what the options ship.
func (o Options) Shipments() (all []Shipment) {
	for _, option := range []string{"files", "archives", "file", "cacheFile", "cacheArchive"} {
		lists := o[option]
		if option == "files" || option == "archives" {
			lists = lists[:min(len(lists), 1)]
		}
		for entry := range strings.SplitSeq(strings.Join(lists, ","), ",") {
			if location, alias, hasAlias := strings.Cut(entry, "#"); entry != "" {
				all = append(all, Shipment{option, location, alias, hasAlias})
			}
		}
	}
	return all
}

// Locator returns the path on this machine that a Shipment stands for.
type Locator func(Shipment) (string, error)

// LocateLocal is the Locator of a machine with no HDFS.
func LocateLocal(s Shipment) (string, error) {
	path, err := uri.LocalPath(s.Location)
	if err != nil {
		return "", err
	}
	if _, err = os.Stat(path); err != nil && strings.ContainsAny(path, "*?") {
		return "", errors.New("no such file, and Hadoop takes no wildcard here: list the files with commas, or ship their folder")
	}
	return path, err
}

// shipped lists what the options put in each task's folder.
func shipped(o Options, locate Locator) (items []ShippedFile, err error) {
	paths := map[string]string{}
	for _, s := range o.Shipments() {
		item, err := s.find(locate)
		if err != nil {
			return nil, fmt.Errorf("-%s %s: %w", s.Option, s.Location, err)
		}
		if earlier, taken := paths[item.Name]; !taken {
			paths[item.Name] = item.Path
			items = append(items, item)
		} else if earlier != item.Path {
			return nil, fmt.Errorf("%s and %s are both shipped as %s: rename one with #name", earlier, item.Path, item.Name)
		}
	}
	return items, nil
}

// notInURI are the characters that Java refuses in a URI.
const notInURI = " \"<>[\\]^`{|}"

func (s Shipment) find(locate Locator) (item ShippedFile, err error) {
	switch illegal := strings.IndexAny(s.Location+s.Alias, notInURI); {
	case !s.hasAlias && s.IsCached():
		return item, fmt.Errorf("give it a name, as in %s#name", s.Location)
	case s.hasAlias && !filepath.IsLocal(s.Alias), s.Alias == ".":
		return item, fmt.Errorf("the name %q is not inside the task's folder", s.Alias)
	case illegal >= 0:
		return item, fmt.Errorf("to Hadoop this is a URI, which cannot hold %q: rename the file, or write %%%02[1]X", (s.Location + s.Alias)[illegal])
	}
	if s.Location, err = url.PathUnescape(s.Location); err != nil {
		return item, fmt.Errorf("to Hadoop this is a URI, in which %% is written %%25: %w", err)
	}
	if item.Path, err = locate(s); err != nil {
		return item, err
	}
	item.Path, err = fspath.Absolute(item.Path)
	item.Name = path.Clean(cmp.Or(s.Alias, filepath.Base(item.Path)))
	item.Unpack = strings.Contains(strings.ToLower(s.Option), "archive")
	return item, err
}
