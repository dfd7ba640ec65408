package e2e

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"keyroute/internal/test/testbin"
)

// If each partition kept a buffer as long as a line, this would take over 100 MiB.
func TestSplitOfLongLinesStaysBounded(t *testing.T) {
	if runtime.GOOS != "linux" || testbin.Raced() {
		t.Skip("needs Linux's account of peak memory, without the race detector's")
	}
	t.Parallel()
	split := exec.Command(filepath.Join(testbin.Dir(t), "partitioner"), "split", "--rules", "rules", "--output", "out", "in")
	split.Dir = t.TempDir()
	const prepare = `seq 1000 | awk '{ print "=" $1, $1 }' > rules; for i in $(seq 1000); do printf '%d\t%0100000d\n' $i 0; done > in`
	if _, stderr, err := bash(t, split.Dir, prepare); err != nil {
		t.Fatal(err, stderr)
	}
	if out, err := split.CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	if peak := split.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10; peak > 80 {
		t.Errorf("peak of %d MiB", peak)
	}
	if _, stderr, err := bash(t, split.Dir, "cat out/part-* | cmp - in"); err != nil {
		t.Error(err, stderr)
	}
}
