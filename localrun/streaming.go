package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/cli/report"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/process"
	"keyroute/internal/streaming"
	"keyroute/internal/text/quote"
)

// streamingCommand is localrun with Hadoop's options.
type streamingCommand struct {
	options    jobconf.Options
	usageError error
	request    streaming.Request
	replay     string
}

func (s *streamingCommand) flags() []urfave.Flag {
	return slices.Concat(hadoopFlags(), commonFlags(&s.request.Resources), []urfave.Flag{
		&urfave.StringFlag{Name: "expect", Destination: &s.request.Expect, Usage: "fail unless the part files equal those in `DIR`; -output is then optional"},
		&urfave.BoolFlag{Name: "check", Destination: &s.request.Check, DisableDefaultText: true, Usage: "run again in the other ways that a cluster may, and fail if the result changes; -output is then optional"},
		&urfave.BoolFlag{Name: "keep", Destination: &s.request.Keep, DisableDefaultText: true, Usage: "keep each map task's output and each reducer's input, in a folder under TMPDIR"},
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
	request := s.request
	if request.Job, err = jobconf.NewJob(s.options); err != nil {
		return err
	}
	if request.Job.Output == "" && request.Expect == "" && s.replay == "" && !request.Check {
		return process.Usagef("-output is required")
	}
	ctx := process.Interruptible()
	request.Observer = report.NewDisplay(ctx, c.Bool("quiet"))
	if s.replay != "" {
		return streaming.Replay(ctx, request, s.replay, os.Stdout)
	}
	_, err = streaming.Run(ctx, request)
	return withReplay(err)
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
