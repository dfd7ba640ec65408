package standin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/streaming/compare"
)

// HDFS lasts between runs, so a script that does nothing could pass on what an earlier one left.
// So all its files are noted before the script starts. Each that is judged must be new, or changed, when it ends.

// stamp differs once a file has been written, but not if it has only been moved.
type stamp struct {
	file       fspath.Identity
	made, size int64
}

// stampOf takes the time of a change only for a local file, since one in HDFS cannot be rewritten in place.
func stampOf(path string, isLocal bool) (stamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}, err
	}
	made := birthOf(path)
	if isLocal || made == 0 {
		made = info.ModTime().UnixNano()
	}
	return stamp{fspath.Identify(info), made, info.Size()}, nil
}

// NoteEarlier remembers the files in HDFS, and those at the paths that the script is to write, which may be local.
func (s *Script) NoteEarlier(ctx context.Context, names []string) {
	if len(names) > 0 && s.Folder != "" {
		_ = filepath.WalkDir(s.Folder, func(path string, _ fs.DirEntry, _ error) error { // what cannot be read cannot pass
			if path == s.namespace.Reserved(recordsFolder) {
				return fs.SkipDir
			}
			if found, err := stampOf(path, false); err == nil {
				s.earlier[found] = true
			}
			return ctx.Err()
		})
	}
	for _, name := range names {
		if p, err := s.namespace.Path(name); err == nil && p.Exists() { // Written reports a path that is bad
			_ = eachStamp(ctx, p.OnDisk(), p.Local, func(_ string, found stamp) error {
				s.earlier[found] = true
				return nil
			})
		}
	}
}

// Written returns where a path lies on disk. It fails unless the script has written all that is there.
func (s *Script) Written(ctx context.Context, name string) (string, error) {
	p, err := s.namespace.Path(name)
	if err != nil {
		return "", err
	}
	if !p.Exists() && strings.ContainsAny(name, "*?[{") {
		return "", errors.New("--expect takes no wildcard: name the folder")
	}
	if !p.Exists() {
		return "", fmt.Errorf("the script did not write %s", p.URI())
	}
	if err := p.CheckLinks(); err != nil {
		return "", err
	}
	return p.OnDisk(), eachStamp(ctx, p.OnDisk(), p.Local, func(below string, found stamp) error {
		if !s.earlier[found] {
			return nil
		}
		cure := "remove it first"
		if !p.Local {
			cure += ", or pass --fresh"
		}
		return fmt.Errorf("the script did not write %s, which is from before it started: %s", strings.TrimSuffix(p.URI()+"/"+below, "/"), cure)
	})
}

// eachStamp calls use for each file that is compared in a folder. With none, it calls it for the path itself.
func eachStamp(ctx context.Context, path string, isLocal bool, use func(name string, found stamp) error) error {
	names, _ := compare.Names(ctx, path) // the comparison will meet any error again
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		found, err := stampOf(fspath.Join(path, name), isLocal)
		if err != nil {
			return err
		}
		if err := use(name, found); err != nil {
			return err
		}
	}
	return nil
}
