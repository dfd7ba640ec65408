// Package testbin builds the four commands for the tests that run them.
package testbin

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"sync"
	"testing"
)

// Root is the top of the repository, as seen from a package in internal/test.
var Root, _ = filepath.Abs("../../..")

var dir string

// Main is a TestMain that builds the commands first. If KEYROUTE_COVER names a
// folder, they write their coverage there.
func Main(m *testing.M) {
	var err error
	if dir, err = os.MkdirTemp("", "keyroute-bin-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	build := exec.Command("go", "build", "-o", dir)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Args = append(build.Args, "-tags="+buildSetting("-tags")) // purego gives the portable build
	if Raced() {
		build.Args, build.Env = append(build.Args, "-race"), os.Environ()
	}
	if cover := os.Getenv("KEYROUTE_COVER"); cover != "" {
		build.Args = append(build.Args, "-cover")
		_ = os.Setenv("GOCOVERDIR", cover)
	}
	build.Args = append(build.Args, "keyroute/mapper", "keyroute/reducer", "keyroute/partitioner", "keyroute/localrun")
	if out, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("go build: %v\n%s", err, out))
	}
	m.Run()
}

// Raced reports whether the test, and so the commands, have the race detector.
func Raced() bool { return buildSetting("-race") == "true" }

func buildSetting(key string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == key {
				return setting.Value
			}
		}
	}
	return ""
}

// Dir returns the folder that holds the commands.
func Dir(t testing.TB) string {
	lookedAtSources.Do(func() { lookAtSources(t) })
	return dir
}

var lookedAtSources sync.Once

// go test keeps a cached result until a file that the test itself looked at changes.
func lookAtSources(t testing.TB) {
	for _, source := range []string{"go.mod", "mapper", "reducer", "partitioner", "localrun", "internal"} {
		err := filepath.WalkDir(filepath.Join(Root, source), func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			if entry.Name() == "testdata" {
				return fs.SkipDir
			}
			_, err = os.Stat(path)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
