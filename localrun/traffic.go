package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"keyroute/internal/command"
	"keyroute/internal/input"
	"keyroute/internal/output"
	"keyroute/internal/partition"
	"keyroute/internal/report"
	"keyroute/internal/traffic"
	"keyroute/internal/trafficjob"
)

const trafficDescription = `Sums each subscriber's traffic in one process, and writes the part files that
mapper and reducer would under Hadoop: one for each group of --rules, sorted by key.
mapper --help describes the rows. For a file per province, first write the rules:
partitioner provinces > provinces.tsv. In a folder, names that start with _ or . are passed over.

The output folder appears whole or not at all, and never replaces another.
What does not fit in --memory spills to TMPDIR.

Example:
   localrun traffic --rules carrier --input examples/traffic.log --output out`

func trafficCommand() *cli.Command {
	job := &trafficjob.Job{}
	return &cli.Command{
		Name:        "traffic",
		Usage:       "run the traffic job in this process",
		UsageText:   "localrun traffic --input PATH... --output DIR [options]",
		Description: trafficDescription,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringSliceFlag{Name: "input", KeepSpace: true, Usage: "read `PATH`: a file (.gz, .bz2, .deflate and .zst too), folder or glob, or - for stdin"},
			&cli.StringFlag{Name: "output", Usage: "write part files to `DIR`, which must not exist"},
			traffic.RulesFlag(),
			command.CountFlag("reducers", "write `N` part files", "one per group of --rules, else 1", partition.Max, &job.Reducers),
		}, job.Layout.Flags(), job.Format.Flags(), commonFlags(&job.Resources)),
		Action: func(c *cli.Context) error { return runTraffic(c, job) },
	}
}

func runTraffic(c *cli.Context, job *trafficjob.Job) (err error) {
	if err := command.Require(c, "input", "output"); err != nil {
		return err
	}
	if err := job.Format.CheckWidth(job.Layout.Width()); err != nil {
		return command.Usagef("%w", err)
	}
	// The shell turns --input logs/*.gz into further words.
	if job.Files, err = trafficjob.Find(append(c.StringSlice("input"), c.Args().Slice()...)); err != nil {
		return err
	}
	if job.Rules, err = traffic.Rules(c); err != nil {
		return err
	}
	ctx := command.Interruptible()
	display := report.NewDisplay(ctx, c.Bool("quiet"))
	stop := display.Follow(&job.Progress, input.TotalSize(job.Files))
	err = output.Write(ctx, c.String("output"), func(folder *output.Folder) error { return job.Run(ctx, folder) })
	if stop(); err == nil {
		display.Traffic(job)
	}
	return err
}
