package e2e

import (
	"path/filepath"
	"testing"

	"keyroute/internal/test/testbin"
)

// Each input would take a few times the limit if its records, segments or cells were all held at once.
func TestMemoryStaysBounded(t *testing.T) {
	skipUnlessPeakIsKnown(t)
	const limitMiB = 80
	rows := filepath.Join(testbin.Root, "internal/test/e2e/testdata/rows.awk")
	for _, c := range []struct{ name, prepare, args string }{
		{"many records", "seq 6000000 > in", "-memory 16MiB -mapper cat -reducer cat -input in"},
		{"many keys", "awk -v rows=2000000 -v keys=100000000 -f $1 > in", "traffic --memory 16MiB --rank total --input in"},
		{"many segments", "mkdir in; seq 1500000 | split -l 1500 -a 3 - in/f", "-memory 16MiB -mapper cat -numReduceTasks 1000 -input in"},
		{"long lines", `for i in $(seq 120); do printf "%d%01500000d\n" $i 0; done > in`, "-memory 4MiB -mapper cat -input in"},
		{"a wide line", `{ head -c 8000000 /dev/zero | tr '\0' ,; echo; echo 1,13800000000,1,2,200; } > in`, "traffic --memory 16MiB --on-bad skip --input in"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if _, stderr, err := bash(t, dir, c.prepare, rows); err != nil {
				t.Fatal(err, stderr)
			}
			if peak := peakMiB(t, dir, "localrun "+c.args+" -jobs 2 -output out"); peak > limitMiB {
				t.Errorf("peak of %d MiB", peak)
			}
		})
	}
}
