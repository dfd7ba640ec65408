// Package testbin builds the four commands for the tests that run them.
package testbin

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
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
func Raced() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Dir returns the folder that holds the commands.
func Dir(t testing.TB) string {
	// go test keeps a cached result until a file that the test itself looked at changes.
	for _, pattern := range []string{"go.mod", "*/*.go", "internal/*/*", "internal/*/*/*", "internal/*/*/tables/*"} {
		paths, _ := filepath.Glob(filepath.Join(Root, pattern))
		for _, path := range paths {
			if _, err := os.Stat(path); err != nil {
				t.Fatal(err)
			}
		}
	}
	return dir
}
