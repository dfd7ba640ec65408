package fspath

import (
	"os"
	"strings"
	"testing"
)

func TestInsideKnowsLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, folder := range []string{"data/sub", "database", "outside"} {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	links := map[string]string{"in": "data/sub", "data/out": "../outside", "dangling": "in/new", "later": "absent", "loop": "loop"}
	for name, target := range links {
		if err := os.Symlink(target, name); err != nil {
			t.Fatal(err)
		}
	}
	for pair, want := range map[string]bool{
		"data data": true, "data/new/file data/": true, "in/x data": true, "in/.. data": true, "data/sub/x in": true,
		"data/out/x data": true, "dangling data": true, "later/x absent": true, "absent later": true, "data /": true,
		"database data": false, "outside/x data": false, "data in": false, "data/.. data": false, "loop/x data": false,
	} {
		path, folder, _ := strings.Cut(pair, " ")
		if got := Inside(path, folder); got != want {
			t.Errorf("Inside(%s, %s) = %v", path, folder, got)
		}
	}
}
