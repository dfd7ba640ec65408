package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/cli/jobflags"
	"keyroute/internal/cli/report"
	"keyroute/internal/disk/fspath"
	"keyroute/internal/engine/output"
	"keyroute/internal/engine/record"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/process"
	"keyroute/internal/routing/rules"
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
A log beside its copy, such as a.log.gz or a.log.bak, is refused. So is a CSV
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
			[]urfave.Flag{
				&urfave.StringSliceFlag{Name: "input", KeepSpace: true, Usage: "read `PATH`: a file, compressed or not, a folder or a glob, or - for stdin"},
				&urfave.StringFlag{Name: "output", Usage: "write part files to `DIR`, which must not exist"},
			},
			jobflags.Rows(&job.Options),
			[]urfave.Flag{
				&urfave.StringFlag{Name: "rejects", Usage: "replace `FILE` with the bad rows, each with its file, line and cause", Destination: &job.Rejects},
				cli.CountFlag("reducers", "write `N` part files", "one per group of --rules, else 1", partition.Max, &job.Reducers),
				&urfave.BoolFlag{Name: "names", Usage: "name each file after its group of --rules", Destination: &job.Names},
			},
			jobflags.Format(&job.Format),
			commonFlags(&job.Resources),
			[]urfave.Flag{reportFlag()},
		),
		Action: func(c *urfave.Context) error { return runTraffic(c, job) },
	}
}

func runTraffic(c *urfave.Context, job *inprocess.Job) (err error) {
	if err := readTrafficFlags(c, job); err != nil {
		return err
	}
	reportFile, ran := report.File(c.String("report")), record.Start("traffic", os.Args[2:])
	if err := reportFile.CheckWritable(); err != nil {
		return err
	}
	in, err := logs.Find(&job.Options, groupInputs(c))
	if err == nil {
		if err := checkWritten(c, job, in); err != nil {
			return err
		}
		job.Files = in.Files
		err = sumTraffic(c, job, ran)
	} else if !reportFile.LooksLikeReport() {
		return err // with the input unlisted, it could be a log
	}
	ran.Output = c.String("output")
	ran.End(err)
	return errors.Join(reportFile.WriteJob(ran), err)
}

func sumTraffic(c *urfave.Context, job *inprocess.Job, ran *record.Job) (err error) {
	tuneCollector(job.Resources)
	ctx := process.Interruptible()
	display := report.NewDisplay(ctx, c.Bool("quiet"))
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

// checkWritten fails if the job would write over its input, or into it.
func checkWritten(c *urfave.Context, job *inprocess.Job, in *logs.Input) error {
	for _, option := range []string{"rejects", "report"} {
		if isRulesFile(c, c.String(option)) {
			return fmt.Errorf("--%s %s would replace the rules in %s: choose another file", option, c.String(option), c.String("rules"))
		}
		if err := in.CheckFile("--"+option, c.String(option)); err != nil {
			return err
		}
	}
	return in.CheckOutput(c.String("output"), job.Format.Style == traffic.CSV || job.Options.PlacesColumns())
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

// isRulesFile reports whether path leads to the file that --rules names.
func isRulesFile(c *urfave.Context, path string) bool {
	name := c.String("rules")
	rulesFile, rulesErr := os.Stat(name)
	file, err := os.Stat(path)
	return !rules.IsBuiltIn(name) && rulesErr == nil && err == nil && os.SameFile(rulesFile, file)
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
	case job.Rejects != "" && fspath.Dir(job.Rejects) == fspath.Clean(c.String("output")):
		return process.Usagef("--rejects must be outside --output, so that it is kept when the job fails")
	}
	if job.Rules, err = jobflags.FinishRows(c, &job.Options); err != nil {
		return err
	}
	schema := traffic.SchemaOf(&job.Options)
	if err := job.Format.Check(&schema); err != nil {
		return process.Usagef("%w", err)
	}
	job.SumGroups = !c.Bool("quiet") || c.IsSet("report")
	if tolerance := &job.Options.Tolerance; job.Rejects != "" && !tolerance.Skip {
		// A bad row still fails the job, but only after every one has been kept.
		tolerance.Skip = true
		return tolerance.SetLimit("0")
	}
	return nil
}
