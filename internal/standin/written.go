package standin

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sys/unix"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/streaming/compare"
)

// HDFS lasts between runs, so a script that does nothing could pass on what an earlier one left.
// The files that will be judged are therefore noted before it starts. Each must be new, or changed, when it ends.

// stamp differs once a file has been written or replaced. No program can set the time in it.
type stamp struct {
	inode   uint64
	changed unix.Timespec
}

// NoteEarlier remembers what is at a path that the script is to write.
func (s *Script) NoteEarlier(ctx context.Context, name string) {
	// Written reports a path that is bad.
	if p, err := s.namespace.Path(name); err == nil && p.Exists() {
		_ = eachStamp(ctx, p.OnDisk(), func(_ string, found stamp) error {
			s.earlier[found] = true
			return nil
		})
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
	return p.OnDisk(), eachStamp(ctx, p.OnDisk(), func(below string, found stamp) error {
		if !s.earlier[found] {
			return nil
		}
		cure := "remove it first"
		if !p.Local {
			cure += ", or pass --fresh"
		}
		return fmt.Errorf("the script did not write %s, which was there before it started: %s", strings.TrimSuffix(p.URI()+"/"+below, "/"), cure)
	})
}

// eachStamp calls use for each file that is compared in a folder. With none, it calls it for the path itself.
func eachStamp(ctx context.Context, path string, use func(name string, found stamp) error) error {
	names, _ := compare.Names(ctx, path) // the comparison will meet any error again
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		var file unix.Stat_t
		if err := unix.Stat(fspath.Join(path, name), &file); err != nil {
			return err
		}
		if err := use(name, stamp{file.Ino, file.Ctim}); err != nil {
			return err
		}
	}
	return nil
}
