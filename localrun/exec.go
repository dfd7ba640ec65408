package main

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/cli/report"
	"keyroute/internal/disk/inuse"
	"keyroute/internal/engine/record"
	"keyroute/internal/process"
	"keyroute/internal/standin"
	"keyroute/internal/standin/hdfs"
	"keyroute/internal/streaming/check"
)

const execDescription = `Runs COMMAND, such as a job's script, with hadoop, hdfs, yarn and mapred on its
PATH and in its HADOOP_HOME. They are localrun itself, and need no Java: hadoop fs
works on a folder that stands for HDFS, and hadoop jar runs a Streaming job here.

The folder lasts between runs, unless you pass --fresh. A summary at the end lists
each job that failed or drew a warning. The exit status is COMMAND's; with --check
or --expect, it is 1 if COMMAND succeeds but a job or a comparison does not.
Options come before COMMAND, and hold for each of its jobs.

Example:
   localrun exec hadoop fs -put examples/traffic.log /
   localrun exec hadoop fs -ls /`

func execCommand() *urfave.Command {
	var script standin.Script
	var expect check.Expect
	return &urfave.Command{
		Name:        "exec",
		Usage:       "run a Hadoop job's whole script, with a folder for HDFS",
		UsageText:   "localrun exec [--hdfs DIR | --fresh | --local] [options] COMMAND...",
		Description: execDescription,
		Flags: slices.Concat([]urfave.Flag{
			&urfave.StringFlag{Name: "hdfs", Value: hdfs.DefaultFolder, Destination: &script.Folder, Usage: "keep HDFS in `DIR`"},
			&urfave.BoolFlag{Name: "fresh", Destination: &script.IsFresh, DisableDefaultText: true, Usage: "use a new, empty HDFS, and remove it at the end"},
			&urfave.BoolFlag{Name: "local", DisableDefaultText: true, Usage: "be standalone Hadoop: there is no HDFS, and plain paths are local"},
			&urfave.StringSliceFlag{Name: "mount", KeepSpace: true, Usage: "show a local folder in HDFS or a bucket, read-only, as `DIR:PATH`"},
			&urfave.StringSliceFlag{Name: "expect", KeepSpace: true, Usage: "at the end, compare a path that COMMAND has written with a local file or folder, as `PATH=GOLDEN`"},
		}, expectFlags(&expect), []urfave.Flag{
			&urfave.BoolFlag{Name: "check", Destination: &script.Check, DisableDefaultText: true, Usage: "run each job again in the other ways that a cluster may, and fail at the end if a result changes"},
			&urfave.StringSliceFlag{Name: "allow", Usage: "waive the part `NAME` of --check, or as NAME:OUTPUT for one job: " + strings.Join(check.Waivers, ", ")},
			reportFlag(),
			&urfave.StringFlag{Name: "replay", Destination: &script.Replay, Usage: "run only the task `ATTEMPT` of the job that COMMAND is; a failure prints the whole line"},
		}, resourceFlags(&script.Resources)),
		Action: func(c *urfave.Context) error { return runExec(c, &script, expect) },
	}
}

// scriptRun is one run of localrun exec.
type scriptRun struct {
	script       *standin.Script
	report       report.File
	expectations []expectation
}

func runExec(c *urfave.Context, script *standin.Script, how check.Expect) (err error) {
	if err := cmp.Or(readExecFlags(c, script), checkTestFlags(c, "--")); err != nil {
		return err
	}
	r := scriptRun{script: script, report: report.File(c.String("report"))}
	if r.expectations, err = readExpectations(c.StringSlice("expect"), how); err != nil {
		return err
	}
	if err := r.prepare(); err != nil {
		script.Close()
		return err
	}
	status := r.run()
	script.Close()
	os.Exit(status)
	return nil
}

func (r *scriptRun) reportFile() inuse.File {
	return inuse.File{Role: "--report", Path: string(r.report)}
}

// prepare refuses what could not be written at the end, as far as that is known before the script starts.
func (r *scriptRun) prepare() error {
	if err := r.report.Check(); err != nil {
		return err
	}
	written, err := r.filesToWrite()
	if err != nil {
		return err
	}
	ctx := process.Interruptible()
	if err := r.script.Prepare(); err != nil {
		return err
	}
	if err := checkOutsideMounts(r.script.CheckChange, written...); err != nil {
		return err
	}
	if len(written) > 0 {
		if err := r.script.LogUsedFiles(); err != nil {
			return err
		}
	}
	for _, file := range written {
		if err := r.script.Spare(ctx, file); err != nil {
			return err
		}
	}
	var judged []string
	for _, e := range r.expectations {
		judged = append(judged, e.written)
	}
	r.script.NoteEarlier(ctx, judged)
	return context.Cause(ctx)
}

// filesToWrite returns the report and the golden files to update. It fails unless each has a place of its own.
func (r *scriptRun) filesToWrite() (written []inuse.File, err error) {
	if r.report != "" {
		written = append(written, r.reportFile())
	}
	for _, e := range r.expectations {
		golden := inuse.File{Role: "--expect", Path: e.Path}
		if err := golden.CheckApart(written...); err != nil {
			return nil, err
		}
		if e.Updates {
			written = append(written, e.goldenFile())
		}
	}
	return written, nil
}

// run runs the script, judges it, and returns the status to exit with.
func (r *scriptRun) run() (status int) {
	ran, err := r.script.Run()
	ctx := process.Interruptible() // the signals so far were the script's to answer
	display := report.NewDisplay(ctx, false)
	ran.Succeeded = ran.Status == 0 && ran.JobsSucceeded()
	if err != nil {
		display.Printf("%s", err)
	} else {
		r.grade(ctx, ran, display)
	}
	ran.HideSecrets()
	display.Script(ran)
	if r.script.IsFresh && !ran.JobsSucceeded() {
		display.Printf("the fresh HDFS is removed: to look into it, or to replay a task, run again without --fresh")
	}
	suggestInstall(r.script, ran.Status, display)
	status = ran.Status
	if isGraded := r.script.Check || r.expectations != nil; isGraded && !ran.Succeeded {
		status = cmp.Or(status, 1)
	}
	if err := r.writeReport(ctx, ran); err != nil {
		display.Printf("%s", err)
		status = cmp.Or(status, 1)
	}
	return status
}

func (r *scriptRun) writeReport(ctx context.Context, ran *record.Script) error {
	if err := r.script.Spare(ctx, r.reportFile()); err != nil {
		return err
	}
	return r.report.WriteScript(ctx, ran)
}

func readExecFlags(c *urfave.Context, script *standin.Script) error {
	switch {
	case c.NArg() == 0:
		return process.Usagef("give the command to run, as in localrun exec ./run.sh")
	case c.Bool("local") && (c.IsSet("hdfs") || c.IsSet("mount")):
		return process.Usagef("--local has no HDFS, so it cannot go with --hdfs or --mount")
	case script.IsFresh && (c.IsSet("hdfs") || c.Bool("local")):
		return process.Usagef("--fresh makes its own HDFS, so it cannot go with --hdfs or --local")
	case script.Folder == "":
		return process.Usagef("--hdfs needs a folder")
	case c.Bool("local"):
		script.Folder = ""
	}
	script.Command, script.Allow = c.Args().Slice(), allowedWaivers(c)
	script.MountOptions = c.StringSlice("mount")
	for _, waiver := range script.Allow {
		name, _, _ := strings.Cut(waiver, ":")
		if _, err := check.NewCluster([]string{name}); err != nil {
			return err
		}
	}
	return nil
}

// markCommand puts -- before COMMAND in the words of localrun exec, so that COMMAND keeps its own options.
func markCommand(args []string, flags []urfave.Flag) []string {
	for i := 1; i < len(args) && args[i] != "--"; i++ {
		if !strings.HasPrefix(args[i], "-") {
			return slices.Insert(args, i, "--")
		}
		if cli.TakesValue(flags, strings.TrimLeft(args[i], "-")) {
			i++
		}
	}
	return args
}
