package quote

import (
	"os/exec"
	"strings"
	"testing"
)

func TestMessageHoldsNoEscapeOrReporterLine(t *testing.T) {
	if got, want := Message("a\x1b[2J\t北\xff\r\nreporter:counter:a,b,1"), "a\\x1b[2J\t北\\xff\\x0d\n  reporter:counter:a,b,1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAShellReadsCommandBack(t *testing.T) {
	words := []string{"", "a b", `it's "x"`, "$HOME `id` \\ * ~ ! #", "北京", "a\nb\x1b'\\", "\xffa"}
	got, err := exec.Command("bash", "-c", Command(append([]string{"printf", "%s|"}, words...)...)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
