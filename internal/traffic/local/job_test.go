package local

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"keyroute/internal/engine"
	"keyroute/internal/engine/output"
)

// runJob runs a job on one log in splits of some size, and returns its first part.
func runJob(t rapid.TB, job *Job, dir, log string, size int64) (part string, summary *Summary, err error) {
	defer func(usual int64) { splitSize = usual }(splitSize)
	splitSize = size
	path := filepath.Join(dir, "log")
	if err := os.WriteFile(path, []byte(log), 0o644); err != nil {
		t.Fatal(err)
	}
	if job.Files, err = Find([]string{path}); err != nil {
		t.Fatal(err)
	}
	err = output.Write(context.Background(), "", func(folder *output.Folder) error {
		if summary, err = job.Run(context.Background(), folder); err != nil {
			return err
		}
		text, err := os.ReadFile(filepath.Join(folder.Dir(), "part-00000"))
		part = string(text)
		return err
	})
	return part, summary, err
}

func TestResultsDoNotDependOnSplitsOrWorkers(t *testing.T) {
	dir := t.TempDir()
	rejects := filepath.Join(dir, "rejects")
	rapid.Check(t, func(t *rapid.T) {
		order := rapid.Permutation([]string{"{phone}", "{up}", "{down}", "{total}", "{status}"}).Draw(t, "columns")
		line := func(phone, up, down, total, status any) string {
			return strings.NewReplacer("{phone}", fmt.Sprint(phone), "{up}", fmt.Sprint(up), "{down}", fmt.Sprint(down),
				"{total}", fmt.Sprint(total), "{status}", fmt.Sprint(status)).Replace(strings.Join(order, ","))
		}
		lines := []string{"A title", "", "Another title, which is longer", line("msisdn", "ul", "dl", "total", "status"), line(13800000000, 0, 0, 0, 200)}
		sums := map[int]int{13800000000: 0}
		var badLines []string
		for range rapid.IntRange(0, 30).Draw(t, "rows") {
			phone, up := 13800000000+rapid.IntRange(0, 5).Draw(t, "phone"), rapid.IntRange(0, 999).Draw(t, "up")
			if rapid.IntRange(0, 9).Draw(t, "damage") == 5 {
				lines = append(lines, rapid.SampledFrom([]string{"ORA-01555: snapshot too old", line(phone, "x", 1, 1, 200)}).Draw(t, "bad"))
				badLines = append(badLines, fmt.Sprint(len(lines)))
			} else {
				lines = append(lines, line(phone, up, 2*up, 3*up, 200))
				sums[phone] += up
			}
		}
		want := ""
		for _, phone := range slices.Sorted(maps.Keys(sums)) {
			want += fmt.Sprintf("%d\t%d\t%d\t%d\n", phone, sums[phone], 2*sums[phone], 3*sums[phone])
		}
		log := strings.Join(lines, "\n")
		// The real size is far more than a head's, so the first split always holds the titles and the header.
		size := rapid.Int64Range(70, 400).Draw(t, "split size")
		resources := engine.Resources{Memory: 16 << 20, Workers: rapid.IntRange(1, 4).Draw(t, "workers")}

		_, _, err := runJob(t, &Job{Resources: resources}, dir, log, size)
		if badLines == nil && err != nil || badLines != nil && !strings.Contains(fmt.Sprint(err), "log:"+badLines[0]+":") {
			t.Fatalf("got %v, with bad lines %s", err, badLines)
		}

		os.Remove(rejects)
		skipping := &Job{Resources: resources, Rejects: rejects}
		skipping.Options.Tolerance.Skip = true
		got, summary, err := runJob(t, skipping, dir, log, size)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("%v (-want +got):\n%s", err, diff)
		}
		kept, _ := os.ReadFile(rejects)
		var rejected, shown []string
		for line := range strings.Lines(string(kept)) {
			rejected = append(rejected, strings.Split(line, "\t")[1])
		}
		for _, row := range summary.Counts.Shown {
			shown = append(shown, fmt.Sprint(row.Line))
		}
		if !slices.Equal(rejected, badLines) || !slices.Equal(shown, badLines[:min(len(badLines), 5)]) {
			t.Fatalf("rejected lines %s and shown %s, want %s", rejected, shown, badLines)
		}
		if read := skipping.Progress.Mapped.Load(); read != int64(len(log)) {
			t.Fatalf("read %d bytes of %d", read, len(log))
		}
	})
}
