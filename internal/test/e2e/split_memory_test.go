package e2e

import (
	"testing"
)

// If each partition kept a buffer as long as a line, this would take over 100 MiB.
func TestSplitOfLongLinesStaysBounded(t *testing.T) {
	skipUnlessPeakIsKnown(t)
	t.Parallel()
	dir := t.TempDir()
	const prepare = `seq 1000 | awk '{ print "=" $1, $1 }' > rules; for i in $(seq 1000); do printf '%d\t%0100000d\n' $i 0; done > in`
	if _, stderr, err := bash(t, dir, prepare); err != nil {
		t.Fatal(err, stderr)
	}
	if peak := peakMiB(t, dir, "partitioner split --rules rules --output out in"); peak > 80 {
		t.Errorf("peak of %d MiB", peak)
	}
	if _, stderr, err := bash(t, dir, "cat out/part-* | cmp - in"); err != nil {
		t.Error(err, stderr)
	}
}
