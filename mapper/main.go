// Command mapper is the map step of the traffic job.
package main

import (
	"os"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/cli/jobflags"
	"keyroute/internal/process"
	"keyroute/internal/traffic"
)

const description = `Reads a traffic log from the files, compressed or not, or from stdin, and writes
key, up bytes and down bytes, separated by tabs. It sums in memory and flushes when
that is full, so a job needs no combiner. With --rules, a route field comes first,
which reducer drops. reducer needs no flag to match any of mapper's.

--key and --values choose the columns. Without them, a file's header does, by names
such as phone, mobile or msisdn, and up_bytes, ul_flow or download. Without a header,
a row has the phone number in column 2, and either eleven columns with the bytes in
9 and 10, or any number that end with up, down and an HTTP status. Under Streaming,
only one task sees a file's header, so pass it as --header.

Example:
   mapper examples/traffic.log | LC_ALL=C sort | reducer
   mapper --per day --zone Asia/Shanghai --count examples/traffic.log | LC_ALL=C sort | reducer`

func main() {
	mapper := &traffic.Mapper{Memory: traffic.DefaultMemory}
	cli.Filter(&urfave.App{
		Name:        "mapper",
		Usage:       "sum each subscriber's traffic in a log",
		UsageText:   "mapper [options] [FILE...]",
		Description: description,
		Flags: append(jobflags.Rows(&mapper.Options), jobflags.Output.Of(
			cli.SizeFlag("memory", "keep sums in up to `SIZE` of memory", &mapper.Memory),
			&urfave.BoolFlag{Name: "pack", Usage: "write one line for a range of keys, which is much faster on Hadoop", Destination: &mapper.Pack},
			&urfave.BoolFlag{Name: "compare-files", Usage: "under Streaming, send reducer a line for each file, so that it fails on a log beside its copy, or a piece without its header", Destination: &mapper.ComparesFiles},
			&urfave.BoolFlag{Name: "no-combine", Usage: "write a line for every row, without summing", Destination: &mapper.NoCombine},
		)...),
		Action: func(c *urfave.Context) error { return run(c, mapper) },
	}, os.Args[1:])
}

func run(c *urfave.Context, mapper *traffic.Mapper) (err error) {
	if mapper.Pack && mapper.NoCombine {
		return process.Usagef("--pack writes sums, so it cannot go with --no-combine")
	}
	if mapper.Rules, err = jobflags.FinishRows(c, &mapper.Options); err != nil {
		return err
	}
	return mapper.Run(c.Args().Slice(), c.App.Writer)
}
