package input

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSplitsShareOutEveryLineOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	pieces := rapid.SampledFrom([]string{"a", "\r", "\n", "\r\n", strings.Repeat("x", 4094)})
	rapid.Check(t, func(t *rapid.T) {
		want := strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "text"), "")
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, split := range (File{Path: path, Size: int64(len(want))}).Cut(int64(1 + len(want)/rapid.IntRange(1, 40).Draw(t, "splits"))) {
			err := split.Read(t.Context(), nil, func(text *Text) error {
				contents, err := io.ReadAll(text)
				inLine := got != "" && len(contents) > 0 && !strings.HasSuffix(got, "\n") && (!strings.HasSuffix(got, "\r") || contents[0] == '\n')
				if inLine || text.Offset != int64(len(got)) {
					t.Fatalf("%v starts at %d, after %q", split, text.Offset, got)
				}
				got += string(contents)
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		if got != want {
			t.Fatalf("got %q", got)
		}
	})
}
