package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/cli/jobflags"
	"keyroute/internal/cli/report"
	"keyroute/internal/disk/inuse"
	"keyroute/internal/engine/output"
	"keyroute/internal/engine/record"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/process"
	"keyroute/internal/routing/rules"
	"keyroute/internal/standin"
	"keyroute/internal/traffic"
	"keyroute/internal/traffic/inprocess"
	"keyroute/internal/traffic/logs"
)

const trafficDescription = `Sums each subscriber's traffic in one process, and writes the part files that
mapper and reducer would under Hadoop: one for each group of --rules, sorted by key.
mapper --help describes the rows. For a file per province, first write the rules:
partitioner provinces > provinces.tsv. For one total a day over all subscribers,
pass --per day --by-group with a rules file of the one line *,all.

Folders are read to any depth, and ** in a glob means the same. Names that start
with _ or . are passed over, and a file is read once however often it is named.
A log beside its copy, such as a.log.gz or a.log.part, is refused. So is a CSV
report among logs, unless it has an --input of its own.
The output folder appears whole or not at all, and never replaces another.
What does not fit in --memory spills to TMPDIR.

Example:
   localrun traffic --rules carrier --input examples/traffic.log --output out
   localrun traffic --per day --zone Asia/Shanghai --count --format csv \
       --input examples/traffic.log --output daily`

func trafficCommand() *urfave.Command {
	job := &inprocess.Job{}
	return &urfave.Command{
		Name:        "traffic",
		Usage:       "run the traffic job in this process",
		UsageText:   "localrun traffic --input PATH... --output DIR [options]",
		Description: trafficDescription,
		Flags: slices.Concat(
			jobflags.Input.Of(
				&urfave.StringSliceFlag{Name: "input", KeepSpace: true, Usage: "read `PATH`: a file, compressed or not, a folder or a glob, or - for stdin"},
			),
			jobflags.Rows(&job.Options),
			jobflags.BadRows.Of(
				&urfave.StringFlag{Name: "rejects", Usage: "write the bad rows to `FILE`, each with its file, line and cause", Destination: &job.Rejects},
			),
			jobflags.Output.Of(
				&urfave.StringFlag{Name: "output", Usage: "write part files to `DIR`, which must not exist"},
				cli.CountFlag("reducers", "write `N` part files", "one per group of --rules, else 1", partition.Max, &job.Reducers),
				&urfave.BoolFlag{Name: "names", Usage: "name each file after its group of --rules", Destination: &job.Names},
				reportFlag(),
			),
			jobflags.Output.Of(jobflags.Format(&job.Format)...),
			jobflags.Running.Of(commonFlags(&job.Resources)...),
		),
		Action: func(c *urfave.Context) error { return runTraffic(c, job) },
	}
}

func runTraffic(c *urfave.Context, job *inprocess.Job) (err error) {
	if err := readTrafficFlags(c, job); err != nil {
		return err
	}
	ran := record.Start("traffic", os.Args[2:])
	warn := func(text string) { ran.Warnings = append(ran.Warnings, text) }
	files, err := logs.Find(&job.Options, groupInputs(c), warn) // if that fails, the report says so
	job.Files = files
	reportFile := report.File(c.String("report"))
	if err := checkTrafficWrites(c, job, reportFile); err != nil {
		return err
	}
	ctx := process.Interruptible()
	ran.Output, ran.KeepsTasks = c.String("output"), reportFile != ""
	if err == nil {
		err = sumTraffic(ctx, c, job, ran)
	}
	ran.End(err)
	return errors.Join(reportFile.WriteJob(ctx, ran), err)
}

func sumTraffic(ctx context.Context, c *urfave.Context, job *inprocess.Job, ran *record.Job) (err error) {
	debug.SetGCPercent(300) // the sums are off the heap, and each collection of the rest stalls a worker
	tuneCollector(job.Resources)
	job.Timeline.Job = ran
	display := report.NewDisplay(ctx, c.Bool("quiet"))
	for _, warning := range ran.Warnings {
		display.ClusterWarning(warning)
	}
	stop := display.Follow(&job.Progress)
	var summary *inprocess.Summary
	err = output.Write(ctx, c.String("output"), func(folder *output.Folder) (err error) {
		summary, err = job.Run(ctx, folder)
		return err
	})
	stop()
	if errors.Is(err, syscall.EMFILE) {
		err = fmt.Errorf("%w\neach task that runs needs a few open files: lower --jobs, or raise the limit with ulimit -n", err)
	}
	if err == nil {
		display.Traffic(job, summary)
	}
	job.Describe(ran, summary)
	return err
}

// checkTrafficWrites fails if the job would write over a file that it uses or that is not its own, or into its input.
func checkTrafficWrites(c *urfave.Context, job *inprocess.Job, reportFile report.File) error {
	ctx := context.Background()
	rejects := inuse.File{Role: "--rejects", Path: job.Rejects}
	reportPath := inuse.File{Role: "--report", Path: string(reportFile)}
	output := inuse.File{Role: "--output", Path: c.String("output")}
	err := cmp.Or(rejects.CheckApart(output, reportPath), reportPath.CheckApart(output), job.CheckRejects(), reportFile.Check())
	if err != nil {
		return err
	}
	targets, err := inuse.FindTargets(ctx, rejects, reportPath)
	if err != nil {
		return err
	}
	used := logs.Used(job.Files)
	if name := c.String("rules"); name != "" && !rules.IsBuiltIn(name) {
		used = append(used, inuse.File{Role: "the rules", Path: name})
	}
	mayBeRead := []inuse.File{rejects, reportPath}
	// If the job's flags cannot read its own sums, a run that meets them fails on a bad log.
	if job.Format.Style.IsCSV() || job.Options.PlacesColumns() {
		mayBeRead = append(mayBeRead, output)
	}
	inputs := inputOption{"--input", slices.Concat(groupInputs(c)...), logs.Patterns}
	return cmp.Or(
		targets.Spare(ctx, used...),
		checkOutsideMounts(standin.CheckChange, rejects, reportPath, output),
		inputs.checkOutside(mayBeRead...),
		inuse.Announce(used...),
	)
}

// groupInputs returns the paths of each --input. The shell turns --input logs/*.gz into further
// words, and the flag library does not say which flag they followed.
func groupInputs(c *urfave.Context) (inputs [][]string) {
	for _, path := range c.StringSlice("input") {
		inputs = append(inputs, []string{path})
	}
	flags, words, last := 0, c.Args().Slice(), 0
	for _, word := range os.Args {
		if name, _, _ := strings.Cut(word, "="); name == "--input" || name == "-input" {
			last = min(flags, len(inputs)-1)
			flags++
		} else if len(words) > 0 && word == words[0] {
			inputs[last], words = append(inputs[last], word), words[1:]
		}
	}
	return inputs
}

// readTrafficFlags completes job from its flags, and checks that they fit together.
func readTrafficFlags(c *urfave.Context, job *inprocess.Job) (err error) {
	if err := cli.Require(c, "input", "output"); err != nil {
		return err
	}
	switch byGroup := c.Bool("by-group"); {
	case job.Names && (!c.IsSet("rules") || c.IsSet("reducers") || byGroup):
		return process.Usagef("--names writes a file for each group: give --rules, and neither --reducers nor --by-group")
	case byGroup && job.Reducers > 1:
		return process.Usagef("--by-group writes one file: drop --reducers")
	}
	if job.Rules, err = jobflags.FinishRows(c, &job.Options); err != nil {
		return err
	}
	schema := traffic.SchemaOf(&job.Options)
	if err := job.Format.Check(&schema); err != nil {
		return process.Usagef("%w", err)
	}
	job.SumGroups = !c.Bool("quiet") || c.IsSet("report")
	job.HasPage = report.File(c.String("report")).IsPage()
	if tolerance := &job.Options.Tolerance; job.Rejects != "" && !tolerance.Skip {
		// A bad row still fails the job, but only after every one has been kept.
		tolerance.Skip = true
		return tolerance.SetLimit("0")
	}
	return nil
}
