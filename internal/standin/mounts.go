package standin

import (
	"fmt"
	"os"
	"slices"
	"sync"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/standin/hdfs"
)

// A mount holds for all that a script starts: for localrun itself too, and so for another localrun exec.

// outerSettings returns those of the localrun exec that has started this process, or none.
var outerSettings = sync.OnceValue(func() (settings Settings) {
	if running := home(os.Getenv(runVariable)); running != "" {
		settings, _ = running.readSettings()
	}
	return settings
})

// CheckChange fails for a local path in a mount of the localrun exec that has started this process.
func CheckChange(path string) error { return outerSettings().readOnly().Check(path) }

// readOnly returns the local folders that no command may change.
func (s Settings) readOnly() hdfs.ReadOnly {
	folders := slices.Clone(s.OuterMounts)
	for _, mount := range s.Mounts {
		folders = append(folders, mount.Dir)
	}
	return folders
}

// inheritMounts shows an outer run's mounts in the same HDFS. In another, it only keeps them from change.
func (s *Script) inheritMounts(outer Settings) error {
	s.OuterMounts = outer.readOnly()
	if s.Folder == "" {
		return nil
	}
	if fspath.WithoutLinks(s.Folder) == outer.Folder {
		s.Mounts = outer.Mounts
		return nil
	}
	for _, mounted := range s.OuterMounts {
		if fspath.Inside(s.Folder, mounted) || fspath.Inside(mounted, s.Folder) {
			return fmt.Errorf("%s cannot stand for HDFS, since an outer localrun exec mounts %s: choose another with --hdfs, or pass --fresh", s.Folder, mounted)
		}
	}
	return nil
}

func (s *Script) addMounts() error {
	for _, option := range s.MountOptions {
		mount, err := s.namespace.NewMount(option)
		if err != nil {
			return fmt.Errorf("--mount %s: %w", option, err)
		}
		if !slices.Contains(s.Mounts, mount) {
			s.namespace.Mount(mount)
			s.Mounts = append(s.Mounts, mount)
		}
	}
	return nil
}

// CheckChange fails for a local path in one of the script's mounts.
func (s *Script) CheckChange(path string) error { return s.readOnly().Check(path) }
