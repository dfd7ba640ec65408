package standin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/user"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/engine"
	"keyroute/internal/standin/hdfs"
)

// Settings hold for every command of a home.
type Settings struct {
	Folder    string // stands for HDFS; "" for standalone Hadoop
	Resources engine.Resources
	IsFresh   bool // Folder is made for one run, and removed at its end
	Check     bool
	Allow     []string // the parts of the check that are waived

	// The rest are not the caller's to set.
	User        string
	Mounts      []hdfs.Mount
	OuterMounts hdfs.ReadOnly // the folders that the runs around this one have mounted
	IsInstalled bool          // the user and the resources are then found at each call
}

// storedSettings has the paths as bytes, since JSON would change a name that is not UTF-8.
type storedSettings struct {
	Settings
	Folder      []byte
	Mounts      [][2][]byte
	OuterMounts [][]byte
}

func (s Settings) encode() ([]byte, error) {
	stored := storedSettings{Settings: s, Folder: []byte(s.Folder)}
	for _, mount := range s.Mounts {
		stored.Mounts = append(stored.Mounts, [2][]byte{[]byte(mount.Dir), []byte(mount.Point)})
	}
	for _, folder := range s.OuterMounts {
		stored.OuterMounts = append(stored.OuterMounts, []byte(folder))
	}
	return json.Marshal(stored)
}

func (h home) readSettings() (Settings, error) {
	var stored storedSettings
	encoded, err := os.ReadFile(h.join(settingsFile))
	if err == nil {
		err = json.Unmarshal(encoded, &stored)
	}
	settings := stored.Settings
	settings.Folder = string(stored.Folder)
	for _, mount := range stored.Mounts {
		settings.Mounts = append(settings.Mounts, hdfs.Mount{Dir: string(mount[0]), Point: string(mount[1])})
	}
	for _, folder := range stored.OuterMounts {
		settings.OuterMounts = append(settings.OuterMounts, string(folder))
	}
	return settings, err
}

// makeFolder creates the folder for HDFS, and replaces its name by its real path.
func (s *Settings) makeFolder() (err error) {
	if s.Folder == "" {
		return nil
	}
	if err = os.MkdirAll(s.Folder, 0o777); err == nil {
		s.Folder, err = fspath.Absolute(s.Folder)
	}
	if err != nil {
		return fmt.Errorf("cannot create the folder that stands for HDFS; choose another with --hdfs: %w", err)
	}
	s.Folder = fspath.WithoutLinks(s.Folder)
	return nil
}

// openHDFS returns the namespace of a user, with a home folder if makesHome is set.
func (s *Settings) openHDFS(user string, makesHome bool) (*hdfs.Namespace, error) {
	namespace, err := hdfs.Open(s.Folder, user)
	if err != nil {
		return nil, err
	}
	for _, mount := range s.Mounts {
		namespace.Mount(mount)
	}
	namespace.Protect(s.readOnly())
	if !makesHome {
		return namespace, nil
	}
	if err := namespace.MakeHome(); err != nil {
		return nil, fmt.Errorf("cannot create your folder in %s, which stands for HDFS: %w\n"+
			"choose another with the --hdfs of localrun, or have its owner make it writable and then run hadoop fs -ls", s.Folder, err)
	}
	return namespace, nil
}

const userVariable = "HADOOP_USER_NAME"

// userName returns the name that Hadoop knows the user by.
func userName() string {
	login := cmp.Or(os.Getenv("USER"), "hadoop")
	if account, err := user.Current(); err == nil {
		login = account.Username
	}
	return cmp.Or(os.Getenv(userVariable), login)
}
