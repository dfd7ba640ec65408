// Package command is what the four commands share: how arguments reach urfave/cli,
// and how an error becomes a message and an exit status.
package command

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"keyroute/internal/safe"
)

// version is stamped in by scripts/release.
var version = "devel"

type usageError struct{ error }

// Usagef returns an error in how the command was called.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs app with args, which lack the program's name, and exits:
// 0 when done, 1 on failure, 2 on bad usage.
func Main(app *cli.App, args []string) {
	// A closed stdout becomes an error to return, so deferred clean-up still runs.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	onUsageError := func(_ *cli.Context, err error, _ bool) error { return usageError{err} }
	app.Version, app.HideHelpCommand, app.OnUsageError = version, true, onUsageError
	app.DisableSliceFlagSeparator = true
	app.ExitErrHandler = func(*cli.Context, error) {}
	name, flags, words := app.Name, app.Flags, []string{app.Name}
	for _, sub := range app.Commands {
		sub.OnUsageError, sub.HideHelpCommand = onUsageError, true
		if len(words) == 1 && len(args) > 0 && args[0] == sub.Name {
			name, flags, words, args = name+" "+sub.Name, sub.Flags, append(words, sub.Name), args[1:]
		}
	}
	args, err := flagsFirst(args, flags)
	if err == nil {
		err = app.Run(append(words, args...))
	}
	signal.Stop(interrupts) // all is cleaned up, and stderr might block
	if err == nil || errors.Is(err, syscall.EPIPE) {
		os.Exit(0)
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", app.Name, safe.Message(err.Error()))
	if errors.As(err, &usageError{}) {
		fmt.Fprintf(os.Stderr, "See %s --help.\n", name)
		os.Exit(2)
	}
	os.Exit(1)
}

// flagsFirst moves the other words behind the flags, since the library would
// take the first of them as the end of the flags.
func flagsFirst(args []string, flags []cli.Flag) ([]string, error) {
	var first, rest []string
	for ; len(args) > 0; args = args[1:] {
		switch word := args[0]; {
		case word == "--":
			rest, args = append(rest, args[1:]...), args[:1]
		case len(word) < 2 || word[0] != '-':
			rest = append(rest, word)
		case !TakesValue(flags, strings.TrimLeft(word, "-")):
			first = append(first, word)
		case len(args) == 1:
			return nil, Usagef("%s needs a value", word)
		default:
			first, args = append(first, word, args[1]), args[1:]
		}
	}
	if len(rest) > 0 {
		first = append(append(first, "--"), rest...)
	}
	return first, nil
}

// TakesValue reports whether flags has one of that name that is followed by a value.
func TakesValue(flags []cli.Flag, name string) bool {
	return slices.ContainsFunc(flags, func(flag cli.Flag) bool {
		_, isSwitch := flag.(*cli.BoolFlag)
		return !isSwitch && slices.Contains(flag.Names(), name)
	})
}

// Require returns a usage error unless each named flag has a value.
// The library's own check would print the help to stdout.
func Require(c *cli.Context, names ...string) error {
	for _, name := range names {
		if !c.IsSet(name) || c.Value(name) == "" {
			return Usagef("--%s is required", name)
		}
	}
	return nil
}

// NoArguments fails if words are left over after the flags.
func NoArguments(c *cli.Context) error {
	if c.NArg() > 0 {
		return Usagef("%q belongs to no option; quote a value that has several words", c.Args().First())
	}
	return nil
}
