package inprocess

import (
	"encoding/csv"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keyroute/internal/engine"
	"keyroute/internal/text/lines"
	"keyroute/internal/traffic/rows"
)

// randomTable returns a table whose notes hold quotes, line ends, and what look like further rows.
func randomTable(r *rand.Rand, separator rune, records, longestNote int) string {
	row := "k" + string(separator) + "n" + string(separator) + "9" + string(separator)
	pieces := []string{"\n", "\n", `"`, string(separator), " ", "a", "#", "\n" + row + "x\n", "\n" + row}
	note := func() string {
		var text strings.Builder
		for range r.IntN(4) {
			text.WriteString(pieces[r.IntN(len(pieces))])
			if r.IntN(20) == 0 {
				text.WriteString(strings.Repeat(row+"x\n", r.IntN(1+longestNote/30)))
			}
		}
		return text.String()
	}
	var table strings.Builder
	out := csv.NewWriter(&table)
	out.Comma, out.UseCRLF = separator, r.IntN(2) == 0
	_ = out.Write([]string{"key", "first", "bytes", "last"}) // a builder takes all
	for range records {
		key := fmt.Sprint("k", []string{"", `"`, string(separator)}[r.IntN(3)], r.IntN(5))
		_ = out.Write([]string{key, note(), strconv.Itoa(r.IntN(1000)), note()})
	}
	out.Flush()
	return table.String()
}

func sumWithPackageCSV(t *testing.T, table string, separator rune) (part string) {
	in := csv.NewReader(strings.NewReader(table))
	in.Comma = separator
	records, err := in.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	sums := map[string]int{}
	for _, record := range records[1:] {
		value, _ := strconv.Atoi(record[2])
		sums[record[0]] += value
	}
	for _, key := range slices.Sorted(maps.Keys(sums)) {
		part += fmt.Sprintf("%s\t%d\t%[2]d\n", key, sums[key])
	}
	return part
}

// A small table is read at every split size. A large one crosses windows and blocks too.
func TestQuotedCellsAgreeWithPackageCSV(t *testing.T) {
	dir := t.TempDir()
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 0))
		separator := []rune{',', ';'}[r.IntN(2)]
		table := randomTable(r, separator, 8, 0)
		var sizes []int64
		for size := range len(table) {
			sizes = append(sizes, int64(size+1))
		}
		if seed%2 == 1 {
			table = randomTable(r, separator, 3000, []int{100, 3000, lines.MaxJoined / 4}[r.IntN(3)])
			sizes = []int64{int64(len(table) / 200), int64(len(table) / 7), int64(len(table))}
		}
		want := sumWithPackageCSV(t, table, separator)
		for _, size := range sizes {
			job := &Job{
				Resources: engine.Resources{Memory: 4 << 20, Workers: 2},
				Options:   rows.Options{Keys: []rows.Column{{Name: "key"}}, Values: []rows.Column{{Name: "bytes"}}, TextKey: true},
			}
			got, summary, err := runJob(t, job, dir, table, size)
			if err != nil {
				t.Fatalf("seed %d, splits of %d: %v", seed, size, err)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("seed %d, splits of %d:\n%s", seed, size, diff)
			}
			if got, want := summary.Counts.Lines(), int64(strings.Count(table, "\n")); got != want {
				t.Fatalf("seed %d, splits of %d: %d lines, want %d", seed, size, got, want)
			}
			if isLarge := len(table) > 100_000; isLarge && size < int64(len(table)/4) && job.Progress.Map.TotalTasks.Load() < 4 {
				t.Errorf("seed %d: the table was hardly split", seed)
			}
		}
	}
}
