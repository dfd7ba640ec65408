package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// headerNames has some spellings of each column, in the order of the standard layouts.
var headerNames = [][]string{
	{"time", "时间"}, {"phone", "MSISDN", "手机号"}, {"imsi"}, {"host"}, {"up_packets", "上行数据包数"}, {"total"},
	{"up", "UL_Bytes", "上行流量"}, {"down", "downloadVolume", "下行流量"}, {"status"},
}

// randomLog returns a log with some of the columns, in any order, and adds its rows to totals.
func randomLog(r *rand.Rand, totals map[string][2]int) string {
	order := []int{0, 1, 2, 3, 4, 5, 6, 7, 8}
	dropped := 2 + r.IntN(4)
	order = slices.Delete(order, dropped, dropped+1)
	isStandard := r.IntN(2) == 0
	if !isStandard {
		swaps := 1 + r.IntN(3) // few, so that most files are nearly standard
		for range swaps {
			i, j := r.IntN(len(order)), r.IntN(len(order))
			order[i], order[j] = order[j], order[i]
		}
	}
	separator, lineEnd := []string{"\t", ",", ";", " "}[r.IntN(4)], []string{"\n", "\r\n"}[r.IntN(2)]
	var log strings.Builder
	write := func(cell func(column int) any) {
		var cells []string
		for _, column := range order {
			cells = append(cells, fmt.Sprint(cell(column)))
		}
		log.WriteString(strings.Join(cells, separator) + lineEnd)
	}
	if r.IntN(3) == 0 {
		log.WriteString("Usage report" + lineEnd + lineEnd)
	}
	if !isStandard || r.IntN(2) == 0 {
		write(func(column int) any { return headerNames[column][r.IntN(len(headerNames[column]))] })
	}
	for range 1 + r.IntN(30) {
		phone, up, down := fmt.Sprint(13800000000+r.IntN(9)), r.IntN(500), r.IntN(500)
		totals[phone] = [2]int{totals[phone][0] + up, totals[phone][1] + down}
		row := []any{1700000000 + r.IntN(999), phone, 460000000000000 + r.IntN(9), "a.example", r.IntN(99), up + down, up, down, 200}
		write(func(column int) any { return row[column] })
	}
	return log.String()
}

// Whatever the columns, headers and splits, a route gives the true totals. Only a job that may split its files may fail instead,
// or one with a file that could be a piece of the other.
func TestEveryRouteGivesTheTotalsOrFails(t *testing.T) {
	const job = `-input in -output out -mapper "mapper $2" -reducer reducer; cat out/part-*`
	routes := map[string]bool{
		`localrun traffic $2 --input in --output out; cat out/part-*`:                 false,
		`mapper $2 in/* | LC_ALL=C sort | reducer`:                                    false,
		`localrun -D mapreduce.input.fileinputformat.split.minsize=1000000000 ` + job: false,
		`localrun -D mapreduce.job.maps=$1 ` + job:                                    true,
	}
	splitJobsDone := 0
	for seed := range uint64(30) {
		r, dir, totals := rand.New(rand.NewPCG(seed, 0)), t.TempDir(), map[string][2]int{}
		logs := []string{randomLog(r, totals), randomLog(r, totals)}
		if err := os.Mkdir(filepath.Join(dir, "in"), 0o755); err != nil {
			t.Fatal(err)
		}
		for i, log := range logs {
			if err := os.WriteFile(filepath.Join(dir, "in", fmt.Sprint(i)), []byte(log), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want := partOf(totals)
		splits, flags := fmt.Sprint(1+r.IntN(12)), []string{"", "--on-bad skip"}[r.IntN(2)]
		for route, mayFail := range routes {
			got, stderr, err := bash(t, dir, "rm -rf out; "+route, splits, flags)
			if err != nil && (mayFail || strings.Contains(stderr, "would be read by other columns")) {
				continue
			}
			if mayFail {
				splitJobsDone++
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("seed %d: %s\n%q\n%s(-want +got):\n%s", seed, route, logs, stderr, diff)
			}
		}
	}
	if splitJobsDone < 3 {
		t.Errorf("only %d jobs on split files succeeded", splitJobsDone)
	}
}
