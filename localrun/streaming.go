package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/cli/report"
	"keyroute/internal/engine/input"
	"keyroute/internal/engine/output"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/process"
	"keyroute/internal/streaming"
	"keyroute/internal/streaming/compare"
	"keyroute/internal/text/quote"
)

// streamingCommand is localrun with Hadoop's options.
type streamingCommand struct {
	options    jobconf.Options
	usageError error
	runner     streaming.Runner
	display    *report.Display

	expect, replay string
	check, keep    bool
}

func (s *streamingCommand) flags() []urfave.Flag {
	return slices.Concat(hadoopFlags(), commonFlags(&s.runner.Resources), []urfave.Flag{
		&urfave.StringFlag{Name: "expect", Destination: &s.expect, Usage: "fail unless the part files equal those in `DIR`; -output is then optional"},
		&urfave.BoolFlag{Name: "check", Destination: &s.check, DisableDefaultText: true, Usage: "run again in the other ways that a cluster may, and fail if the result changes; -output is then optional"},
		&urfave.BoolFlag{Name: "keep", Destination: &s.keep, DisableDefaultText: true, Usage: "keep each map task's output and each reducer's input, in a folder under TMPDIR"},
		&urfave.StringFlag{Name: "replay", Destination: &s.replay, Usage: "run only the task `ATTEMPT`, to stdout; a failure prints the id"},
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

func (s *streamingCommand) run(c *urfave.Context) (err error) {
	if err := cmp.Or(s.usageError, cli.NoArguments(c)); err != nil {
		return err
	}
	r := &s.runner
	if r.Job, err = jobconf.NewJob(s.options); err != nil {
		return err
	}
	if r.Output == "" && s.expect == "" && s.replay == "" && !s.check {
		return process.Usagef("-output is required")
	}
	if _, err := os.ReadDir(s.expect); s.expect != "" && err != nil {
		return fmt.Errorf("-expect: %w", err)
	}
	ctx := process.Interruptible()
	s.display = report.NewDisplay(ctx, c.Bool("quiet"))
	r.Log = s.display.Log
	defer r.Close()
	if err := r.Prepare(ctx); err != nil {
		return err
	}
	for _, warning := range r.Warnings {
		s.display.Printf("warning: %s", warning)
	}
	if s.replay != "" {
		return r.Replay(ctx, s.replay, os.Stdout)
	}
	return withReplay(output.Write(ctx, r.Output, func(folder *output.Folder) error { return s.fill(ctx, folder) }))
}

// fill runs the job, and then whatever must pass before its output is published.
func (s *streamingCommand) fill(ctx context.Context, folder *output.Folder) (err error) {
	r := &s.runner
	if s.keep {
		if r.KeepDir, err = os.MkdirTemp("", "keyroute-keep-"); err != nil {
			return err
		}
		// Even under -quiet: nothing else tells where the files are.
		fmt.Fprintln(os.Stderr, "localrun: keeping map output and reducer input in", quote.Line(r.KeepDir))
	}
	s.display.Printf("map tasks: %d, reduce tasks: %d", len(r.Splits), r.Reducers)
	stop := s.display.Follow(&r.Progress, input.TotalSize(r.Files))
	result, err := r.Run(ctx, folder)
	if stop(); err != nil {
		return err
	}
	s.display.Streaming(&r.Counters, result)
	if s.expect != "" {
		if err := compare.Expect(ctx, s.expect, folder.Dir(), r.Memory); err != nil {
			return err
		}
		s.display.Printf("the output equals %s", s.expect)
	}
	if !s.check {
		return nil
	}
	return r.Check(ctx, folder, func(freedom string) { s.display.Printf("check: the same result when %s", freedom) })
}

// withReplay adds to a task's failure the command that runs that task again.
func withReplay(err error) error {
	var failed *streaming.TaskError
	dir, dirErr := os.Getwd()
	self, selfErr := os.Executable()
	if !errors.As(err, &failed) || dirErr != nil || selfErr != nil {
		return err
	}
	words := slices.Concat([]string{self}, os.Args[1:], []string{"-replay", failed.Attempt})
	if failed.Path != "" {
		words = slices.Concat([]string{"env", "PATH=" + failed.Path}, words)
	}
	return fmt.Errorf("%w\nto replay this task alone:\n(%s && %s)", err, quote.Command("cd", dir), quote.Command(words...))
}
