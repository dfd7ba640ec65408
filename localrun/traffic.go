package main

import (
	"slices"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/cli/jobflags"
	"keyroute/internal/cli/report"
	"keyroute/internal/engine/input"
	"keyroute/internal/engine/output"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/process"
	"keyroute/internal/traffic/local"
)

const trafficDescription = `Sums each subscriber's traffic in one process, and writes the part files that
mapper and reducer would under Hadoop: one for each group of --rules, sorted by key.
mapper --help describes the rows. For a file per province, first write the rules:
partitioner provinces > provinces.tsv. In a folder, names that start with _ or . are passed over.

The output folder appears whole or not at all, and never replaces another.
What does not fit in --memory spills to TMPDIR.

Example:
   localrun traffic --rules carrier --input examples/traffic.log --output out`

func trafficCommand() *urfave.Command {
	job := &local.Job{}
	return &urfave.Command{
		Name:        "traffic",
		Usage:       "run the traffic job in this process",
		UsageText:   "localrun traffic --input PATH... --output DIR [options]",
		Description: trafficDescription,
		Flags: slices.Concat([]urfave.Flag{
			&urfave.StringSliceFlag{Name: "input", KeepSpace: true, Usage: "read `PATH`: a file (.gz, .bz2, .deflate and .zst too), folder or glob, or - for stdin"},
			&urfave.StringFlag{Name: "output", Usage: "write part files to `DIR`, which must not exist"},
			jobflags.RulesFlag(),
			cli.CountFlag("reducers", "write `N` part files", "one per group of --rules, else 1", partition.Max, &job.Reducers),
		}, jobflags.Layout(&job.Layout), jobflags.Format(&job.Format), commonFlags(&job.Resources)),
		Action: func(c *urfave.Context) error { return runTraffic(c, job) },
	}
}

func runTraffic(c *urfave.Context, job *local.Job) (err error) {
	if err := cli.Require(c, "input", "output"); err != nil {
		return err
	}
	if err := job.Format.CheckWidth(job.Layout.Width()); err != nil {
		return process.Usagef("%w", err)
	}
	// The shell turns --input logs/*.gz into further words.
	if job.Files, err = local.Find(append(c.StringSlice("input"), c.Args().Slice()...)); err != nil {
		return err
	}
	if job.Rules, err = jobflags.Rules(c); err != nil {
		return err
	}
	ctx := process.Interruptible()
	display := report.NewDisplay(ctx, c.Bool("quiet"))
	stop := display.Follow(&job.Progress, input.TotalSize(job.Files))
	err = output.Write(ctx, c.String("output"), func(folder *output.Folder) error { return job.Run(ctx, folder) })
	if stop(); err == nil {
		display.Traffic(job)
	}
	return err
}
