// Command mapper is the map step of the traffic job.
package main

import (
	"os"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/cli/jobflags"
	"keyroute/internal/traffic"
)

const description = `Reads a traffic log from the files (.gz, .bz2, .deflate and .zst too) or from
stdin, and writes key, up bytes and down bytes, separated by tabs. It sums in
memory and flushes when that is full, so a job needs no combiner. With --rules,
a route field comes first, which reducer drops.

A row has the phone number in column 2, and either eleven columns with the bytes
in 9 and 10, or any number that end with up, down and an HTTP status.

Example:
   mapper examples/traffic.log | LC_ALL=C sort | reducer`

func main() {
	mapper := traffic.Mapper{Memory: traffic.DefaultMemory}
	cli.Main(&urfave.App{
		Name:        "mapper",
		Usage:       "sum each subscriber's traffic in a log",
		UsageText:   "mapper [options] [FILE...]",
		Description: description,
		Flags: append(jobflags.Layout(&mapper.Layout),
			jobflags.RulesFlag(),
			cli.SizeFlag("memory", "keep sums in up to `SIZE` of memory", &mapper.Memory),
			&urfave.BoolFlag{Name: "no-combine", Usage: "write a line for every row, without summing", Destination: &mapper.NoCombine},
		),
		Action: func(c *urfave.Context) (err error) {
			if mapper.Rules, err = jobflags.Rules(c); err != nil {
				return err
			}
			return mapper.Run(c.Args().Slice(), os.Stdout)
		},
	}, os.Args[1:])
}
