//go:build bench

package main

import (
	"fmt"

	"keyroute/internal/text/quote"
)

// execWorkloads set localrun exec against a one-node cluster. Neither reads its input.
func execWorkloads(inputs []input) []workload {
	const (
		example = `"$REPO"/examples/top-words/run.sh`
		list    = `hadoop fs -ls -C /`
	)
	return []workload{
		{
			name: "exec-script", title: "`localrun exec`, the script in `examples/top-words`", inputs: inputs,
			ours:   keyroute(`mkdir "$OUT" && localrun exec ` + example + ` > "$OUT"/part-00000`),
			target: 50, peers: []contender{onCluster(example)},
		},
		{
			name: "exec-fs", title: "One `hadoop fs -ls` under `localrun exec`, in under 10 ms", inputs: inputs,
			ours:   underExec(list),
			target: 50, limit: 0.010, peers: []contender{onCluster(list)},
		},
	}
}

// timed returns a command that runs another, and prints the mean seconds of a run.
func timed(command string, runs int) string {
	return quote.Command("bash", "-ec", fmt.Sprintf(`mkdir "$OUT"; start=$EPOCHREALTIME;`+
		` for ((run = 0; run < %[2]d; run++)); do %[1]s > "$OUT"/part-00000; done;`+
		` awk "BEGIN { print ($EPOCHREALTIME - $start) / %[2]d }"`, command, runs))
}

// underExec times one command of a script. It has an HDFS of its own, which no other workload fills.
func underExec(command string) contender {
	c := keyroute("localrun exec --hdfs empty-hdfs " + timed(command, 100))
	c.selfTimed = true
	return c
}

// onCluster leaves the start of the cluster off the clock.
func onCluster(command string) contender {
	return contender{name: "HDFS and YARN", needs: []string{"Hadoop"}, slow: true, selfTimed: true,
		command: `PATH=$REPO/scripts/hadoop/bin:$PATH "$REPO"/scripts/with-cluster ` + timed(command, 1)}
}
