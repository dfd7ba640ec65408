package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/cli/report"
	"keyroute/internal/disk/inuse"
	"keyroute/internal/engine/record"
	"keyroute/internal/hadoop/glob"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/uri"
	"keyroute/internal/process"
	"keyroute/internal/standin"
	"keyroute/internal/streaming"
	"keyroute/internal/streaming/check"
	"keyroute/internal/streaming/replay"
)

// streamingCommand is localrun with Hadoop's options.
type streamingCommand struct {
	options    jobconf.Options
	usageError error
	request    streaming.Request
	expect     check.Expect
	check      bool
	replay     string
}

func (s *streamingCommand) flags() []urfave.Flag {
	return slices.Concat(hadoopFlags(), commonFlags(&s.request.Resources), []urfave.Flag{
		&urfave.StringFlag{Name: "expect", Destination: &s.expect.Path, Usage: "fail unless the output equals `PATH`: a folder like it, or a file of all lines in any order; -output is then optional"},
	}, expectFlags(&s.expect), []urfave.Flag{
		&urfave.BoolFlag{Name: "check", Destination: &s.check, DisableDefaultText: true, Usage: "run again in the other ways that a cluster may, and fail if the result changes; -output is then optional"},
		&urfave.StringSliceFlag{Name: "allow", Usage: "waive the part `NAME` of -check: " + strings.Join(check.Waivers, ", ")},
		reportFlag(),
		&urfave.BoolFlag{Name: "keep", Destination: &s.request.Keep, DisableDefaultText: true, Usage: "keep each map task's output, each reducer's input and the files that tasks leave, in a folder under TMPDIR"},
		&urfave.StringFlag{Name: "replay", Destination: &s.replay, Usage: "run only the task `ATTEMPT`, to stdout, and find the record that it fails on; a failure prints the id"},
	})
}

// hadoopFlags puts Hadoop's options in the help. jobconf.Parse reads them, since the flag library cannot.
func hadoopFlags() (flags []urfave.Flag) {
	jobconf.Documented(func(name, usage string, isSwitch bool) {
		if isSwitch {
			flags = append(flags, &urfave.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true})
		} else {
			flags = append(flags, &urfave.StringFlag{Name: name, Usage: usage})
		}
	})
	return flags
}

func (s *streamingCommand) run(c *urfave.Context) error {
	if err := cmp.Or(s.usageError, cli.NoArguments(c)); err != nil {
		return err
	}
	reportFile := report.File(c.String("report"))
	if s.replay != "" {
		reportFile = "" // a replay must not replace the report of the job that failed
	}
	if err := s.checkWritten(reportFile); err != nil {
		return err
	}
	ctx := process.Interruptible()
	ran := record.Start("streamjob", os.Args[1:])
	ran.KeepsTasks = reportFile != ""
	err := s.runJob(ctx, c, ran)
	if errors.As(err, new(inuse.Clash)) {
		return err
	}
	ran.End(err)
	if failed, ok := errors.AsType[*streaming.TaskError](err); ok {
		words := slices.Concat(os.Args[1:], []string{"-replay", failed.Attempt})
		if ran.Replay = failed.ReplayCommand(words, ran.Secrets); ran.Replay != "" {
			err = fmt.Errorf("%w\n%s\n%s", err, streaming.ReplayIntro, failed.ReplayCommand(words, nil))
		}
	}
	return errors.Join(reportFile.WriteJob(ctx, ran), err)
}

// checkWritten refuses a report or golden files that have no place of their own. It has the job spare what they would replace.
func (s *streamingCommand) checkWritten(reportFile report.File) (err error) {
	reportPath := inuse.File{Role: "-report", Path: string(reportFile)}
	golden, updated := inuse.File{Role: "-expect", Path: s.expect.Path}, inuse.File{Role: "-update of"}
	if s.expect.Updates && s.replay == "" {
		updated.Path = s.expect.Path
	}
	output := inuse.File{Role: "-output"}
	if given := s.options["output"]; len(given) > 0 {
		output.Path, _ = uri.LocalPath(given[0]) // the job reports a bad one
	}
	inputs := inputOption{"-input", s.options["input"], func(given string) []glob.Pattern { return glob.ParseList(given, false) }}
	err = cmp.Or(
		reportPath.CheckApart(output, golden),
		updated.CheckApart(output),
		reportFile.Check(),
		checkOutsideMounts(standin.CheckChange, reportPath, updated, output),
		inputs.checkOutside(reportPath, updated),
	)
	if err != nil {
		return err
	}
	s.request.CheckChange = standin.CheckChange
	s.request.Targets, err = inuse.FindTargets(context.Background(), reportPath, updated)
	return err
}

func (s *streamingCommand) runJob(ctx context.Context, c *urfave.Context, ran *record.Job) (err error) {
	request := s.request
	if request.Job, err = jobconf.NewJob(s.options, jobconf.LocateLocal); err != nil {
		return err
	}
	if request.Job.Output == "" && s.expect.Path == "" && s.replay == "" && !s.check {
		return process.Usagef("-output is required")
	}
	if request.Tests, err = s.tests(c); err != nil {
		return err
	}
	tuneCollector(request.Resources)
	request.Observer = report.NewDisplay(ctx, c.Bool("quiet"))
	if s.replay != "" {
		return replay.Run(ctx, request, s.replay)
	}
	request.Record, ran.Output = ran, request.Job.Output
	return streaming.Run(ctx, request)
}

func (s *streamingCommand) tests(c *urfave.Context) (tests []streaming.Test, err error) {
	if err := checkTestFlags(c, "-"); err != nil {
		return nil, err
	}
	if s.expect.Path != "" {
		tests = append(tests, s.expect)
	}
	if s.check {
		cluster, err := check.NewCluster(allowedWaivers(c))
		if err != nil {
			return nil, err
		}
		tests = append(tests, cluster)
	}
	if s.expect.Updates { // only a job that has passed its check may become golden
		slices.Reverse(tests)
	}
	return tests, nil
}
