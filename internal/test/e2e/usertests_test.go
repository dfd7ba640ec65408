package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"keyroute/internal/test/testbin"
)

func TestManualsGoTestOfAJob(t *testing.T) {
	t.Parallel()
	runUsersTest(t, "go", "wordcount_test.go", "go test -vet=off -v wordcount_test.go", "--- PASS: TestCountsWords")
}

// runUsersTest saves the block in language from docs/testing-jobs.md as file, in a copy of the
// word count example. The command must then run it and print passed.
func runUsersTest(t *testing.T, language, file, command, passed string) {
	page := read(t, testbin.Root, "docs/testing-jobs.md")
	block := regexp.MustCompile("(?ms)^```" + language + "\n(.*?)^```$").FindStringSubmatch(page)
	if block == nil {
		t.Fatalf("the page has no block of %s", language)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(testbin.Root, "examples/wordcount"))); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, file), []byte(block[1]), 0o600); err != nil {
		t.Fatal(err)
	}
	if stdout, stderr, err := bash(t, dir, command); err != nil || !strings.Contains(stdout, passed) {
		t.Errorf("%s: %v\n%s%s", command, err, stdout, stderr)
	}
}
