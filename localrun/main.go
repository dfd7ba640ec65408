// Command localrun runs a Hadoop Streaming job, or the traffic job, on this machine.
package main

import (
	"os"
	"runtime"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/engine"
	"keyroute/internal/hadoop/jobconf"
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
	job := streamingCommand{}
	app := &urfave.App{
		Name:        "localrun",
		Usage:       "run a Hadoop Streaming job on this machine",
		UsageText:   "localrun [-D NAME=VALUE]... -input PATH... -output DIR -mapper COMMAND -reducer COMMAND [options]\nlocalrun traffic [options]",
		Description: description,
		Flags:       job.flags(),
		Action:      job.run,
		Commands:    []*urfave.Command{trafficCommand()},
	}
	args := os.Args[1:]
	if len(args) > 0 && app.Command(args[0]) == nil {
		job.options, args, job.usageError = jobconf.Parse(args, func(name string) bool { return cli.TakesValue(app.Flags, name) })
	}
	cli.Main(app, args)
}

// commonFlags gives resources its defaults, and returns the flags that both kinds of job have.
func commonFlags(resources *engine.Resources) []urfave.Flag {
	*resources = engine.Resources{Memory: 1 << 30, Workers: runtime.GOMAXPROCS(0)}
	return []urfave.Flag{
		cli.SizeFlag("memory", "sort and sum in up to `SIZE` of memory", &resources.Memory),
		cli.CountFlag("jobs", "run `N` tasks at once", "one per core", 1024, &resources.Workers),
		&urfave.BoolFlag{Name: "quiet", Usage: "print only errors", DisableDefaultText: true},
	}
}
