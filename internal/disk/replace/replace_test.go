package replace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

type file struct {
	Text string
	Mode fs.FileMode
}

func readTree(t *rapid.T, dir string) map[string]file {
	files := map[string]file{}
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			text, _ := os.ReadFile(path)
			files[path] = file{string(text), info.Mode().Perm()}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// A batch fails while it drafts, at a signal, or halfway through its renames. Otherwise it does what the model does.
func TestABatchMakesAllChangesOrNone(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		dir := outer.TempDir()
		names := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "c d", "é", "new/deep/e", "new/f"}), rapid.ID)
		for _, name := range names.Draw(t, "old") {
			mode := rapid.SampledFrom([]fs.FileMode{0o400, 0o640, 0o777}).Draw(t, "mode")
			if path := filepath.Join(dir, name); os.WriteFile(path, []byte("old"), mode) == nil {
				_ = os.Chmod(path, mode)
			}
		}
		old := readTree(t, dir)
		want := maps.Clone(old)
		ctx, stop := context.WithCancel(context.Background())
		defer stop()
		fault := rapid.SampledFrom([]string{"none", "fill", "signal", "rename"}).Draw(t, "fault")
		err := Files(ctx, func(batch *Batch) (err error) {
			for i, name := range names.Draw(t, "changed") {
				path := filepath.Join(dir, name)
				if rapid.Bool().Draw(t, "removes") {
					batch.Remove(path)
					delete(want, path)
					continue
				}
				want[path] = file{fmt.Sprint(i), max(old[path].Mode, 0o400)}
				err = errors.Join(err, batch.Write(path, 0o400, Bytes([]byte(fmt.Sprint(i)))))
			}
			switch fault {
			case "fill":
				return batch.Write(filepath.Join(dir, "a"), Plain, func(io.Writer) error { return io.ErrUnexpectedEOF })
			case "signal":
				stop()
			case "rename":
				batch.Remove(dir)
			}
			return err
		})
		if (err == nil) != (fault == "none") {
			t.Fatalf("got the error %v", err)
		}
		if _, statErr := os.Stat(filepath.Join(dir, "new")); err != nil && statErr == nil {
			t.Error("a new folder is left")
		}
		if err != nil {
			want = old
		}
		if diff := cmp.Diff(want, readTree(t, dir)); diff != "" {
			t.Error(diff)
		}
	})
}
