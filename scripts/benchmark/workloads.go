//go:build bench

package main

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// A workload is one piece of work, those who race at it, and the target.
type workload struct {
	name, title string
	inputs      []input // the first is $IN to the commands, a second is $RULES
	baseline    *input  // if set, $BASELINE: what a yardstick reads in place of $IN
	ours        contender
	peers       []contender
	target      float64  // the fastest peer's time over ours must reach this
	limit       float64  // if set, ours must also take fewer seconds than this
	order       keyOrder // nil if the outputs must be the same files, byte for byte
	leaner      bool     // ours must also need less memory than every peer
	busy        float64  // ours must also keep the cores this busy

	byProcessorTime bool // not by the clock
}

// contenders lists ours first.
func (w workload) contenders() []contender { return append([]contender{w.ours}, w.peers...) }

// workloads is the table of everything that is measured.
func workloads(rows int) []workload {
	const thousands = 10_000
	one := func(in input) []input { return []input{in} }
	log := func(name string, s logShape) []input { return one(input{name: name, rows: rows, rowsOf: s.rowsOf}) }
	pairs := func(name string, s pairShape) []input { return one(input{name: name, rows: rows, rowsOf: s.rowsOf}) }
	var (
		log10k  = log("log-10k", logShape{keys: thousands})
		log1m   = millionKeyLog(rows)
		logGzip = one(input{name: "log-gzip", rows: rows, files: 4, suffix: ".gz", rowsOf: logShape{keys: million}.rowsOf})
		logTiny = one(input{name: "log-tiny", rows: 25, rowsOf: logShape{keys: 20}.rowsOf})
		short   = shortPairs(rows)
		large   = one(input{name: "pairs-10x", rows: 10 * rows, rowsOf: pairShape{keys: 10 * million}.rowsOf})
		rules   = prefixRules()
	)
	traffic := func(name, title string, inputs []input, target float64, ourFlags, peerFlags string) workload {
		return workload{name: "traffic-" + name, title: "`localrun traffic`, " + title, inputs: inputs, leaner: true,
			ours:   localrunTraffic(demoRules + ourFlags),
			target: target, peers: []contender{duckDB("traffic" + peerFlags), polars("traffic" + peerFlags)}}
	}
	const textKeys = " --key-type text"

	return append([]workload{
		traffic("10k", "10,000 keys", log10k, 5.5, "", ""),
		traffic("1m", "1 million keys", log1m, 4.3, "", ""),
		traffic("8m", "8.5 million keys", manyKeyLog(rows), 3.3, "", ""),
		traffic("gzip", "four gzip files", logGzip, 2, "", ""),
		traffic("comma", "comma-separated", log("log-comma", logShape{keys: million, separator: ','}), 2, "", " --separator comma"),
		traffic("space", "space-separated", log("log-space", logShape{keys: million, separator: ' '}), 2, "", " --separator space"),
		traffic("crlf", "CRLF", log("log-crlf", logShape{keys: million, lineEnd: "\r\n"}), 2, "", ""),
		traffic("zipf", "Zipf keys", log("log-zipf", logShape{keys: million, zipf: true}), 2, "", ""),
		traffic("text", "40-byte text keys", log("log-text", logShape{keys: million, textKeys: true}), 2, textKeys, textKeys),
		{
			name: "traffic-java", title: "`localrun traffic` in place of Hadoop, 1 million keys", inputs: log1m,
			ours: localrunTraffic(demoRules), target: 25, peers: []contender{hadoopJava},
		},
		{
			name: "jobs", title: "`localrun traffic --jobs 2`, 1 million keys", inputs: log1m,
			ours:   localrunTraffic(demoRules + " --jobs 2"),
			target: 1.7, peers: []contender{localrunTraffic(demoRules + " --jobs 1").named("one worker")},
		},
		{
			// The large table may add 20% to the time.
			name: "rules", title: "`localrun traffic`, 500,000 prefix rules", inputs: slices.Concat(log1m, rules), order: byKey,
			ours:   localrunTraffic(`--rules "$RULES"/0.txt`),
			target: 1 / 1.2, peers: []contender{localrunTraffic(demoRules).named("four rules")},
		},
		{
			name: "streaming-10k", title: "`localrun` with `mapper` and `reducer`, 10,000 keys", inputs: log10k,
			ours: localrun(trafficJob), target: 2, peers: []contender{duckDB("traffic"), polars("traffic")},
		},
		{
			name: "streaming-tiny", title: "A 25-line Streaming job", inputs: logTiny,
			ours: localrun(tinyJob), target: 100, peers: []contender{hadoopStreaming(tinyJob, "keyroute")},
		},
		{
			name: "python-tiny", title: "`keyroute.run_job`, a 25-line job", inputs: logTiny,
			ours: runJob, target: 1 / 1.5, peers: []contender{repeatedTinyJob},
		},
		{
			name: "sort-short", title: "`cat`/`cat` sort, short lines", inputs: short, order: byKey,
			ours: localrun(sortJob), target: 2.6, peers: append(gnuSorts(""), duckDB("sort")),
		},
		{
			name: "sort-hadoop", title: "`cat`/`cat` sort, short lines", inputs: short, order: byKey,
			ours: localrun(sortJob), target: 15, peers: []contender{hadoopStreaming(sortJob)},
		},
		{
			name: "sort-url", title: "`cat`/`cat` sort, URL keys", inputs: pairs("pairs-url", pairShape{keys: million, urlKeys: true}), order: byKey,
			ours: localrun(sortJob), target: 2, peers: gnuSorts(""),
		},
		{
			name: "sort-fields", title: "`cat`/`cat` sort, `-k1,1 -k2,2nr`", inputs: short, order: byKeyThenLargest,
			ours: localrun(secondarySortJob), target: 2, peers: gnuSorts(` -s -t $'\t' -k1,1 -k2,2nr`),
		},
		{
			name: "sort-spill", title: "`cat`/`cat` sort, 10x the rows and keys in 128 MiB", inputs: large, order: byKey,
			ours: localrun(sortJob + " -memory 128MiB"), target: 2, peers: []contender{gnuSort("-S 128M").slowly()},
		},
		checkWorkload(short),
		{
			name: "pipe-10k", title: "`mapper | sort | reducer`, 10,000 keys", inputs: log10k,
			ours: pipe("mapper", "reducer"), target: 12, peers: []contender{mawkPipe},
		},
		{
			name: "pipe-1m", title: "`mapper | sort | reducer`, 1 million keys", inputs: log1m,
			ours: pipe("mapper", "reducer"), target: 4, peers: []contender{mawkPipe},
		},
		{
			name: "mapper", title: "`mapper --no-combine`", inputs: log1m,
			ours: filter("keyroute", "mapper --no-combine"), target: 4, peers: []contender{filter("mawk", mawkMapper)},
		},
		{
			name: "reducer", title: "`reducer --no-total`", inputs: pairs("pairs-sorted", pairShape{keys: million, sorted: true}),
			ours: filter("keyroute", "reducer --no-total"), target: 4, peers: []contender{filter("datamash", "datamash groupby 1 sum 2 sum 3")},
		},
		{
			name: "split", title: "`partitioner split`", inputs: short,
			ours: partitionerSplit, target: 4, peers: []contender{mawkSplit},
		},
		{
			name: "hadoop-10k", title: "`mapper` and `reducer` on Hadoop, 10,000 keys", inputs: log10k,
			ours: binariesOnHadoop, target: 2, peers: []contender{hadoopJava},
		},
		{
			name: "hadoop-1m", title: "`mapper` and `reducer` on Hadoop, 1 million keys", inputs: log1m,
			ours: binariesOnHadoop, target: 1, peers: []contender{hadoopJava},
		},
	}, slices.Concat(streamingWorkloads(rows), execWorkloads(logTiny), reportWorkloads(rows), shapeWorkloads(rows), scalingWorkloads(rows), routingWorkloads(rows))...)
}

// choose picks the workloads that the names or patterns match, or all for none.
func choose(all []workload, patterns []string) ([]workload, error) {
	if len(patterns) == 0 {
		return all, nil
	}
	var chosen []workload
	for _, pattern := range patterns {
		before := len(chosen)
		for _, w := range all {
			if matched, _ := path.Match(pattern, w.name); matched { // a bad pattern matches nothing
				chosen = append(chosen, w)
			}
		}
		if len(chosen) == before {
			return nil, fmt.Errorf("no workload matches %q; --list shows them", pattern)
		}
	}
	return chosen, nil
}

// checkWorkload sets localrun -check against the runs that it makes, each started by itself.
func checkWorkload(inputs []input) workload {
	// Private folders, a container's variables and another order of values have no option, so plain runs stand for them.
	const plain = "-D mapreduce.job.reduces=4"
	variations := []string{
		plain, plain, plain, plain,
		"-D mapreduce.job.reduces=1",
		plain + " -D mapreduce.job.maps=7",
		plain + " -D mapreduce.input.fileinputformat.split.minsize=1000000000000",
	}
	runs := []string{localrun(sortJob).command}
	for _, options := range variations {
		runs = append(runs, localrun(options+` -input "$IN" -output "$OUT"/variation -mapper cat -reducer cat`).command+` && rm -r "$OUT"/variation`)
	}
	return workload{
		name: "check", title: "`localrun -check` on `cat`/`cat`, short lines", inputs: inputs,
		ours:   localrun(sortJob + " -check"),
		target: 1 / 1.3, peers: []contender{keyroute(strings.Join(runs, " && ")).named("its eight runs")},
	}
}
