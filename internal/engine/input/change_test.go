package input

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyGrowthIsHarmless(t *testing.T) {
	text := strings.Repeat("a row of the log\n", 1000)
	write := func(path, text string) error { return os.WriteFile(path, []byte(text), 0o600) }
	for want, change := range map[string]func(path string) error{
		"":              func(path string) error { return write(path, text+"more\n") },
		"shrank":        func(path string) error { return os.Truncate(path, 100) },
		"was rewritten": func(path string) error { return write(path, "newer\n"+text) },
		"was renamed":   func(path string) error { return os.Rename(path, path+".1") },
		"was replaced":  func(path string) error { return errors.Join(os.Rename(path, path+".1"), write(path, text)) },
		// A writer without O_APPEND goes on at its old offset, after a hole of NUL bytes.
		"was rewritten ": func(path string) error { return errors.Join(os.Truncate(path, 0), os.Truncate(path, 20_000)) },
	} {
		for _, beforeOpening := range []bool{true, false} {
			path := filepath.Join(t.TempDir(), "log")
			err := write(path, text)
			file, _, statErr := Stat(path)
			if beforeOpening {
				err = errors.Join(err, change(path))
			}
			if err != nil || statErr != nil {
				t.Fatal(err, statErr)
			}
			err = file.Cut(5000)[1].Read(t.Context(), nil, func(*Text) error {
				if beforeOpening {
					return nil
				}
				return change(path)
			})
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), "log "+want) {
				t.Errorf("changed before opening: %v; got %v, want %q", beforeOpening, err, want)
			}
		}
	}
}
