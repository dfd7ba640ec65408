//go:build bench

package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"keyroute/internal/hadoop/codec"
)

// scalingWorkloads are those where one core, or one cost for each reducer or worker, could set the pace.
func scalingWorkloads(rows int) []workload {
	shape := logShape{keys: million}
	var (
		log     = millionKeyLog(rows)
		log8m   = manyKeyLog(rows)
		gzipped = []input{{name: "log-one-gzip", rows: rows / 2, suffix: ".gz", rowsOf: shape.rowsOf}}
		zstd    = []input{{name: "log-one-zstd", rows: rows / 2, suffix: ".zst", rowsOf: shape.rowsOf}}
		spoiled = []input{{name: "log-late-bad", rows: rows, rowsOf: withLateBadRows(shape)}}
		pairs   = shortPairs(rows)
	)
	const gzipOutput = `-D mapred.output.compress=true -D mapred.output.compression.codec=org.apache.hadoop.io.compress.GzipCodec `
	all := []workload{
		{
			// The job may take 15% longer than decoding alone.
			name: "one-gzip", title: "`localrun traffic`, half the rows in one gzip file", inputs: gzipped,
			ours: localrunTraffic(demoRules), target: 1 / 1.15, peers: []contender{decodingAlone, polars("traffic")},
		},
		{
			name: "one-zstd", title: "`localrun traffic`, half the rows in one zstd file", inputs: zstd,
			ours: localrunTraffic(demoRules), target: 1.8, peers: []contender{polars("traffic")},
		},
		{
			name: "stdin", title: "`cat | localrun traffic`; Polars reads the file", inputs: log, busy: 0.85,
			ours:   keyroute(`cat "$IN"/0.txt | localrun traffic --quiet ` + demoRules + ` --input - --output "$OUT"`),
			target: 2, peers: []contender{polars("traffic")},
		},
		{
			name: "gzip-output", title: "`cat`/`cat` sort into one gzip file", inputs: pairs, order: byKey, busy: 0.85,
			ours: localrun(gzipOutput + files + " -mapper cat -reducer cat"), target: 2, peers: []contender{gnuSortIntoGzip},
		},
		{
			name: "late-bad-rows", title: "`localrun traffic --on-bad skip`, five bad rows near the end", inputs: slices.Concat(spoiled, log),
			ours:   localrunTraffic(demoRules + " --on-bad skip"),
			target: 1 / 1.1, peers: []contender{keyroute(`localrun traffic --quiet ` + demoRules + ` --input "$RULES" --output "$OUT"`).partly().named("no bad rows")},
		},
	}
	for _, reducers := range []int{1000, 10_000} {
		all = append(all, manyReducers(reducers, pairs))
	}
	for _, workers := range []int{8, 32, 64} {
		all = append(all, manyWorkers(workers, log8m))
	}
	return all
}

// manyReducers may take twice as long as one reducer. The peer then creates as many files, from five lines for each.
func manyReducers(reducers int, inputs []input) workload {
	job := func(reducers int, paths string) string {
		return fmt.Sprintf("localrun -quiet -memory 16MiB -numReduceTasks %d -mapper cat %s", reducers, paths)
	}
	createFiles := fmt.Sprintf(`head -n %d "$IN"/0.txt > few && `, 5*reducers) + job(reducers, `-input few -output "$OUT"/_few`)
	return workload{
		name: fmt.Sprint("reducers-", reducers), title: fmt.Sprintf("`cat` sort in 16 MiB, %d reducers", reducers), inputs: inputs, order: byKey,
		ours:   keyroute(job(reducers, files)),
		target: 0.5, peers: []contender{keyroute(job(1, files) + " && " + createFiles).named("one reducer, and the files")},
	}
}

// manyWorkers may take 1.5 times the processor time of two workers.
func manyWorkers(workers int, inputs []input) workload {
	return workload{
		name: fmt.Sprint("workers-", workers), title: fmt.Sprintf("Processor time of `localrun traffic --jobs %d`, 8.5 million keys", workers),
		inputs: inputs, byProcessorTime: true,
		ours:   localrunTraffic(fmt.Sprint("--jobs ", workers)),
		target: 1 / 1.5, peers: []contender{localrunTraffic("--jobs 2").named("two workers")},
	}
}

var (
	decodingAlone   = contender{name: "decoding alone", command: `"$BENCHMARK" --decode "$IN"/*`}.partly()
	gnuSortIntoGzip = contender{name: "GNU sort and gzip -1", needs: []string{"GNU sort"},
		command: `mkdir "$OUT" && sort --parallel=$CORES -S 256M "$IN"/0.txt | gzip -1 > "$OUT"/part-00000.gz` + syncOutput}
)

// decode reads a compressed file with the library that keyroute uses, and drops the text.
func decode(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := codec.Decode(filepath.Base(path), file)
	if err == nil {
		_, err = io.Copy(io.Discard, text)
	}
	return err
}

func withLateBadRows(s logShape) rowSource {
	return func(r *rand.Rand, rows int) func([]byte) []byte {
		next, left := s.rowsOf(r, rows), rows
		return func(b []byte) []byte {
			left--
			if step := max(rows/100, 1); left%step == 0 && left < 5*step {
				return append(b, "ORA-01555: snapshot too old\n"...)
			}
			return next(b)
		}
	}
}
