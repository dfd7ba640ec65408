package output

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func writePart(folder *Folder) error {
	file, err := folder.Append(PartName(0))
	if err != nil {
		return err
	}
	_, err = file.Write([]byte("a\n"))
	file.Finish()
	return err
}

// tree lists all that is below dir.
func tree(t *testing.T, dir string) (paths []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths[1:]
}

func TestFolderAppearsWholeOrNotAtAll(t *testing.T) {
	failed := errors.New("a task failed")
	stopped, stop := context.WithCancelCause(t.Context())
	stop(failed)
	for name, c := range map[string]struct {
		ctx     context.Context
		fillErr error
		want    []string
	}{
		"done":    {t.Context(), nil, []string{"new", "new/out", "new/out/_SUCCESS", "new/out/part-00000"}},
		"failed":  {t.Context(), failed, []string{}},
		"stopped": {stopped, nil, []string{}},
	} {
		dir := t.TempDir()
		err := Write(c.ctx, filepath.Join(dir, "new/out"), func(folder *Folder) error {
			if _, err := os.Stat(filepath.Join(dir, "new")); err == nil {
				t.Errorf("%s: the parent was made before the job had finished", name)
			}
			return errors.Join(writePart(folder), c.fillErr)
		})
		if diff := cmp.Diff(c.want, tree(t, dir)); diff != "" || errors.Is(err, failed) != (len(c.want) == 0) {
			t.Errorf("%s: error %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestFolderThatAppearsMeanwhileIsKept(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "out")
	err := Write(t.Context(), out, func(folder *Folder) error {
		return errors.Join(writePart(folder), os.MkdirAll(filepath.Join(out, "theirs"), 0o700))
	})
	if diff := cmp.Diff([]string{"out", "out/theirs"}, tree(t, dir)); diff != "" || !errors.As(err, new(ExistsError)) {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestParentThatCannotBeReadKeepsTheJob(t *testing.T) {
	dir := t.TempDir()
	if os.Geteuid() == 0 {
		// Root reads any folder.
		const nobody = 65534
		if err := errors.Join(os.Chmod(filepath.Dir(dir), 0o711), os.Chown(dir, nobody, -1), syscall.Seteuid(nobody)); err != nil {
			t.Skip("cannot give up root:", err)
		}
		defer func() { _ = syscall.Seteuid(0) }()
	}
	if err := os.Chmod(dir, 0o300); err != nil {
		t.Skip("cannot make a drop-box folder:", err)
	}
	defer func() { _ = os.Chmod(dir, 0o700) }()
	err := Write(t.Context(), filepath.Join(dir, "out"), writePart)
	if diff := cmp.Diff([]string{"_SUCCESS", "part-00000"}, tree(t, filepath.Join(dir, "out"))); diff != "" || err != nil {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}
