package glob

import (
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"syscall"
	"testing"
)

func TestLocalPatterns(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, file := range []string{"l/01/a", "l/02/a", "l/02/d/b.gz", "l/_tmp/c.gz", "l/03", "real/job/x", "real/y", "y", "q[1]/s/x", "q[1]/f", "q1/f"} {
		if err := errors.Join(os.MkdirAll(path.Dir(file), 0o777), os.WriteFile(file, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.Symlink("real/job", "link"), os.Symlink("q[1]/s", "odd"), os.Symlink("..", "real/job/up"), os.Symlink("..", "real/job/again")); err != nil {
		t.Fatal(err)
	}
	var many []string
	for i := range 1000 {
		many = append(many, fmt.Sprintf("%02d", i+3))
	}
	for _, c := range []struct {
		find          func(string) ([]string, error)
		pattern, want string
	}{
		{Local, "l/{01,02,}", "l/01 l/02"},
		{Local, "l/{01,0?}/a", "l/01/a l/02/a"},
		{Local, "l/{01/*,0[12]/a}", "l/01/a l/01/a l/02/a"},
		{Local, "l/{0{1,3},_*}", "l/01 l/03 l/_tmp"},
		{Local, "l//[!_]*/a/", "l/01/a l/02/a"},
		{Local, "l/{" + strings.Join(many, ",") + "}", "l/03"},
		{Local, "l/**/b.gz", ""},
		{Local, "link/../[xy]", "real/y"},
		{Local, `l/\01`, "l/01"},
		{Local, "missing/*", ""},
		{AnyDepth, "l/**.gz", "l/02/d/b.gz"},
		{AnyDepth, "l/**/a", "l/01/a l/02/a"},
		{AnyDepth, "l/**", "l/01 l/02 l/03"},
		{AnyDepth, "l/{x,**}/b.gz", "l/02/d/b.gz"},
		{Local, "odd/../f", "q[1]/f"},
	} {
		if got, err := c.find(c.pattern); err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("%.40s: got %q, %v; want %s", c.pattern, got, err, c.want)
		}
	}
	if _, err := AnyDepth("real/**/y"); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("a loop of links gives %v", err)
	}
	for _, pattern := range []string{"[a", "{a", `a\`, "[[a]]", strings.Repeat("{a/,b/}", 30)} {
		if _, err := Local(pattern); !errors.Is(err, ErrIllegal) {
			t.Errorf("%s: got %v", pattern, err)
		}
	}
}

func FuzzEscape(f *testing.F) {
	f.Add("a{b,c}*", "[x]")
	f.Add("\xc8\xd5", "\xc8\xd6")
	f.Fuzz(func(t *testing.T, name, other string) {
		if strings.Contains(name+other, "/") || strings.Contains(name+other, "\xf4") { // which starts the private runes
			t.Skip()
		}
		patterns, err := Parse("{}x"+Escape(name), func(text string) string { return text })
		if err != nil {
			t.Fatal(err)
		}
		if !patterns[0].reaches([]string{"x" + name}) || patterns[0].reaches([]string{"x" + other}) != (other == name) {
			t.Errorf("%q must match only itself, beside %q", name, other)
		}
	})
}
