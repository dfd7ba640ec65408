//go:build bench

package main

import "strings"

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
