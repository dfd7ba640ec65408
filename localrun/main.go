// Command localrun runs a Hadoop Streaming job, its whole script, or the traffic job, on this machine.
package main

import (
	"os"
	"strconv"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/process"
	"keyroute/internal/standin"
)

const description = `Takes the options of hadoop jar hadoop-streaming.jar and writes the same part
files. Options may have one dash or two. As on Hadoop, -D, -conf, -files and
-archives come first, keys sort as bytes, and no shell runs the commands.

The output folder appears whole or not at all, and never replaces another.
What does not fit in -memory spills to TMPDIR.

A secondary sort, as in examples/secondary-sort, takes these options:
   -D stream.num.map.output.key.fields=2
   -D mapreduce.partition.keypartitioner.options=-k1,1
   -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator
   -D 'mapreduce.partition.keycomparator.options=-k1,1 -k2,2nr'
   -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner

Example:
   localrun -D mapreduce.job.reduces=2 -input examples/traffic.log -output out \
       -mapper 'cut -f 5' -reducer 'uniq -c'`

func main() {
	// The Python package starts localrun in a session of its own, which no signal to Python reaches.
	if os.Getenv("KEYROUTE_PARENT") == strconv.Itoa(os.Getppid()) {
		process.EndWithParent()
	}
	// Under localrun exec, hadoop and its kin are links to this program.
	if standin.IsCommand(os.Args[0]) {
		os.Exit(standin.Main(os.Args[0], os.Args[1:]))
	}
	job := streamingCommand{}
	exec := execCommand()
	app := &urfave.App{
		Name:        "localrun",
		Usage:       "run a Hadoop Streaming job on this machine",
		UsageText:   "localrun [-D NAME=VALUE]... -input PATH... -output DIR -mapper COMMAND -reducer COMMAND [options]\nlocalrun exec [options] COMMAND...\nlocalrun install DIR\nlocalrun traffic [options]",
		Description: description,
		Flags:       job.flags(),
		Action:      job.run,
		Commands:    []*urfave.Command{exec, installCommand(), trafficCommand()},
	}
	args := os.Args[1:]
	if len(args) > 0 && args[0] == exec.Name {
		args = markCommand(args, exec.Flags)
	} else if len(args) > 0 && app.Command(args[0]) == nil {
		job.options, args, job.usageError = jobconf.Parse(args, func(name string) bool { return cli.TakesValue(app.Flags, name) })
	}
	cli.Main(app, args)
}
