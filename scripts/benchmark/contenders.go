//go:build bench

package main

// A contender is one way to do a workload: a bash command that reads the files
// in $IN and creates the folder $OUT. Where ours syncs its output, so do its peers.
type contender struct {
	name      string
	command   string
	needs     []string // keys of tools
	selfTimed bool     // it prints its own seconds, which leave out Python's start-up
	slow      bool     // it runs at most slowRuns times
	partial   bool     // it does other work, as a yardstick, so its output is not compared
}

func (c contender) named(name string) contender {
	c.name = name
	return c
}

func (c contender) partly() contender {
	c.partial = true
	return c
}

func (c contender) slowly() contender {
	c.slow = true
	return c
}

const (
	demoRules  = "--rules province-demo"
	syncOutput = ` && sync "$OUT"/* "$OUT"`
)

// Streaming jobs, as the options that both localrun and Hadoop take.
const (
	files      = `-input "$IN" -output "$OUT"`
	trafficJob = `$(partitioner flags ` + demoRules + `) ` + files + ` -mapper 'mapper ` + demoRules + `' -reducer reducer`
	tinyJob    = files + ` -mapper mapper -reducer reducer`
	sortJob    = `-D mapreduce.job.reduces=4 ` + files + ` -mapper cat -reducer cat`

	secondarySortJob = `-D stream.num.map.output.key.fields=2` +
		` -D mapred.partitioner.class=org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner` +
		` -D mapreduce.partition.keypartitioner.options=-k1,1` +
		` -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator` +
		` -D 'mapreduce.partition.keycomparator.options=-k1,1 -k2,2nr' ` + sortJob
)

func keyroute(command string) contender {
	return contender{name: "keyroute", command: command, needs: []string{"keyroute"}}
}

func localrun(job string) contender { return keyroute("localrun " + job + " -quiet") }

func localrunTraffic(flags string) contender {
	return keyroute(`localrun traffic --quiet ` + flags + ` --input "$IN" --output "$OUT"`)
}

var partitionerSplit = keyroute(`partitioner split ` + demoRules + ` --output "$OUT" < "$IN"/0.txt`)

// Both print the mean seconds of a hundred runs.
var (
	runJob = contender{name: "keyroute", needs: []string{"keyroute", "Polars"}, selfTimed: true,
		command: `PYTHONPATH="$REPO"/scripts/packaging "$PYTHON" -B "$REPO"/scripts/benchmark/peers/time_run_job.py "$IN"/0.txt "$OUT"`}
	repeatedTinyJob = contender{name: "localrun", needs: []string{"keyroute"}, selfTimed: true,
		command: `start=$EPOCHREALTIME; for ((run = 0; run < 100; run++)); do localrun -quiet -input "$IN" -output "$OUT-runs/$run" -mapper mapper -reducer reducer; done;` +
			` awk "BEGIN { print ($EPOCHREALTIME - $start) / 100 }" && mv "$OUT-runs/0" "$OUT" && rm -r "$OUT-runs"`}
)

func duckDB(work string) contender { return python("DuckDB", "run_duckdb.py", work) }
func polars(work string) contender { return python("Polars", "run_polars.py", work) }

func python(name, script, work string) contender {
	return contender{name: name, needs: []string{name}, selfTimed: true,
		command: `"$PYTHON" -B "$REPO"/scripts/benchmark/peers/` + script + ` ` + work + ` --output "$OUT" "$IN"/*`}
}

// Left alone, Hadoop's local runner runs one task at a time on 32 MiB splits,
// and spills a map's output several times.
const hadoopTuning = `-D mapreduce.local.map.tasks.maximum=$CORES -D mapreduce.local.reduce.tasks.maximum=$CORES` +
	` -D mapreduce.input.fileinputformat.split.minsize=134217728 -D mapreduce.task.io.sort.mb=256` +
	// The client would otherwise notice the end of the job up to a second late.
	` -D mapreduce.client.progressmonitor.pollinterval=20 -D mapreduce.client.completion.pollinterval=20 `

// hadoopStreaming runs a job whose commands come from the tools in needs.
func hadoopStreaming(job string, needs ...string) contender {
	return contender{name: "Hadoop Streaming", needs: append(needs, "Hadoop"), slow: true,
		command: `"$REPO"/scripts/hadoop-streaming ` + hadoopTuning + job + syncOutput}
}

var (
	hadoopJava = contender{name: "Hadoop in Java", needs: []string{"Hadoop"}, slow: true,
		command: `"$REPO"/scripts/hadoop/run-java TrafficJob ` + hadoopTuning + `"$IN" "$OUT"` + syncOutput}
	binariesOnHadoop = hadoopStreaming(trafficJob, "keyroute").named("keyroute")
)

// roomySort lets GNU sort hold every input but the largest in memory.
const roomySort = "-S 4G"

// gnuSort writes one sorted file. With no key flags it compares whole lines,
// which is faster than -k1,1 and gives key order too, as tab sorts first.
func gnuSort(flags string) contender {
	return contender{name: "GNU sort", needs: []string{"GNU sort"},
		command: `mkdir "$OUT" && sort --parallel=$CORES ` + flags + ` -o "$OUT"/part-00000 "$IN"/0.txt` + syncOutput}
}

// gnuSorts tries two buffers, as merging smaller runs can beat one large sort.
func gnuSorts(keys string) []contender {
	return []contender{gnuSort(roomySort + keys), gnuSort("-S 256M" + keys).named("GNU sort -S 256M")}
}

// filter runs a tool from stdin to stdout. No filter syncs, ours included.
func filter(tool, command string) contender {
	return contender{name: tool, needs: []string{tool},
		command: `mkdir "$OUT" && (` + command + `) < "$IN"/0.txt > "$OUT"/part-00000`}
}

func pipe(mapper, reducer string) contender {
	c := filter("keyroute", mapper+` | sort --parallel=$CORES `+roomySort+` | `+reducer)
	c.needs = append(c.needs, "GNU sort")
	return c
}

const (
	mawkMapper = `mawk -F '\t' -v OFS='\t' '{ print $2, $9, $10 }'`
	// Some mawks clip %d at 2^31.
	mawkReducer = `mawk -F '\t' 'function emit() { printf "%s\t%.0f\t%.0f\t%.0f\n", key, up, down, up + down }` +
		` $1 != key { if (NR > 1) emit(); key = $1 ""; up = down = 0 } { up += $2; down += $3 } END { emit() }'`
)

var (
	mawkPipe = contender{name: "mawk and sort", needs: []string{"mawk", "GNU sort"},
		command: pipe(mawkMapper, mawkReducer).command}
	mawkSplit = contender{name: "mawk", needs: []string{"mawk"},
		command: `mkdir "$OUT" && mawk 'BEGIN { for (i = 0; i < 5; i++) { rest = ENVIRON["OUT"] "/part-0000" i;` +
			` printf "" > rest; if (i < 4) part[(136 + i) ""] = rest } }` +
			` { prefix = substr($0, 1, 3); print > (prefix in part ? part[prefix] : rest) }' "$IN"/0.txt` + syncOutput}
)
