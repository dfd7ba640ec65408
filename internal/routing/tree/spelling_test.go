package tree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// Links make the shared folder act as a disk that ignores case.
func TestTwoTasksCannotSpellOneFolderInTwoWays(t *testing.T) {
	job := t.TempDir()
	shared := filepath.Join(job, "_spellings-\u00e9")
	err := errors.Join(
		os.MkdirAll(filepath.Join(shared, "day/DE"), 0o777),
		os.Symlink(shared, filepath.Join(job, "_SPELLINGS-\u00e9")),
		os.Symlink("DE", filepath.Join(shared, "day/de")),
	)
	if err != nil {
		t.Fatal(err)
	}
	for task, folder := range []string{"day/DE/a", "day/DE/b", "day/FR/a", "day/de/c"} {
		tree := Tree{Root: filepath.Join(job, fmt.Sprint(task)), FileName: "part"}
		err := tree.Add([]byte(folder), []byte("line\n"))
		if isRefused := errors.As(err, new(NameError)); isRefused != (folder == "day/de/c") {
			t.Errorf("%s: got %v", folder, err)
		}
	}
}
