package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// scatteredLog returns the lines of a log with headings and blank lines anywhere in it, and adds its rows to totals.
func scatteredLog(r *rand.Rand, columns []string, totals map[string][2]int) (log []string) {
	separator := []string{"\t", ",", ";", " "}[r.IntN(4)]
	header := strings.Join(columns, separator)
	if separator == " " && r.IntN(2) == 0 {
		header = "#Fields: " + header
	}
	passedOver := []string{"", header, "# restarted at 08:00", "#Version: 1.0", "# 5 of 700 rows, by user", "#close\t2026-03-01"}
	titles := []string{"Usage report", "Exported 2026-03-01 08:00"}
	for range r.IntN(3) {
		log = append(log, titles[r.IntN(len(titles))], passedOver[r.IntN(len(passedOver))])
	}
	log = append(log, header)
	for range 1 + r.IntN(20) {
		phone, up, down := fmt.Sprint(13800000000+r.IntN(9)), r.IntN(500), r.IntN(500)
		totals[phone] = [2]int{totals[phone][0] + up, totals[phone][1] + down}
		cells := map[string]any{"id": r.IntN(99), "peer": 13900000000 + r.IntN(9), "phone": phone, "up": up, "down": down, "status": 200}
		var row []string
		for _, column := range columns {
			row = append(row, fmt.Sprint(cells[column]))
		}
		log = append(log, strings.Join(row, separator))
		if r.IntN(4) == 0 {
			log = append(log, passedOver[r.IntN(len(passedOver))])
		}
		if r.IntN(100) == 0 {
			log = append(log, titles[0])
		}
	}
	return log
}

// Whatever stands between the rows, and however the files are cut and joined, no route loses a row or reads another column.
func TestNoRowIsTakenForAHeading(t *testing.T) {
	const job = `-input in -output out -mapper "mapper --compare-files $2" -reducer reducer; cat out/part-*`
	routes := []string{
		`localrun traffic $2 --input in --output out; cat out/part-*`,
		`mapper $2 in/* | LC_ALL=C sort | reducer`,
		`localrun -D mapreduce.input.fileinputformat.split.minsize=1000000000 ` + job,
		`localrun -D mapreduce.job.maps=$1 ` + job,
	}
	layouts := []string{"id phone up down status", "id peer phone up down status", "down phone up", "id phone down up status"}
	flags := []string{"", "--key phone --values up,down", "--key phone --key-type text --values up,down"}
	succeeded := make([]int, len(routes))
	for seed := range uint64(60) {
		r, dir, totals := rand.New(rand.NewPCG(seed, 0)), t.TempDir(), map[string][2]int{}
		log := scatteredLog(r, strings.Fields(layouts[r.IntN(len(layouts))]), totals)
		files := [][]string{log}
		switch cut := 1 + r.IntN(len(log)-1); r.IntN(4) {
		case 0:
			files = [][]string{log[:cut], log[cut:]}
		case 1:
			files[0] = append(log, scatteredLog(r, strings.Fields(layouts[r.IntN(len(layouts))]), totals)...)
		}
		mustRun(t, dir, "mkdir in")
		for i, lines := range files {
			if err := os.WriteFile(filepath.Join(dir, "in", fmt.Sprint(i)), []byte(strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		splits, chosen := fmt.Sprint(1+r.IntN(6)), flags[r.IntN(len(flags))]
		for i, route := range routes {
			got, stderr, err := bash(t, dir, "rm -rf out; "+route, splits, chosen)
			isIntact := len(files) == 1 && len(files[0]) == len(log) && !slices.Contains(log[len(log)/2:], "Usage report")
			if err != nil && isIntact && i < 3 && !strings.Contains(stderr, "Usage report") {
				t.Errorf("seed %d: %s %s\n%q\n%s", seed, route, chosen, files, stderr)
			}
			if err != nil {
				continue
			}
			succeeded[i]++
			if diff := cmp.Diff(partOf(totals), got); diff != "" {
				t.Errorf("seed %d: %s %s\n%q\n%s(-want +got):\n%s", seed, route, chosen, files, stderr, diff)
			}
		}
	}
	if slices.Min(succeeded) < 2 {
		t.Errorf("the routes succeeded only %v times", succeeded)
	}
}

func partOf(totals map[string][2]int) (part string) {
	for _, phone := range slices.Sorted(maps.Keys(totals)) {
		up, down := totals[phone][0], totals[phone][1]
		part += fmt.Sprintf("%s\t%d\t%d\t%d\n", phone, up, down, up+down)
	}
	return part
}
