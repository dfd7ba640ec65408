// Command partitioner shows and applies where keys go.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	urfave "github.com/urfave/cli/v2"
	"golang.org/x/term"

	"keyroute/internal/cli"
	"keyroute/internal/cli/jobflags"
	"keyroute/internal/engine/output"
	"keyroute/internal/process"
	"keyroute/internal/routing"
	"keyroute/internal/routing/provinces"
	"keyroute/internal/routing/route"
	"keyroute/internal/traffic/rows"
)

const description = `assign, split and stats read lines whose first tab-separated field is the key, such
as those of mapper and reducer, from files (.gz, .bz2, .deflate and .zst too) or stdin.
They route by --rules, or by Hadoop's HashPartitioner with --reducers alone, or by
its KeyFieldBasedPartitioner with --key-spec too.

Example:
   mapper examples/traffic.log | partitioner stats --rules carrier`

func main() {
	var o options
	cli.Main(&urfave.App{
		Name:        "partitioner",
		Usage:       "show and apply where keys go",
		UsageText:   "partitioner COMMAND [options] [FILE...]",
		Description: description,
		Action: func(c *urfave.Context) error {
			return process.Usagef("%q is not one of flags, assign, split, groups, stats, provinces and balance", c.Args().First())
		},
		Commands: []*urfave.Command{{
			Name:        "flags",
			Usage:       "print the Streaming options that give each group its own part file",
			Description: example(`localrun $(partitioner flags --rules carrier) -input examples/traffic.log -output out -mapper 'mapper --rules carrier' -reducer reducer`),
			Flags:       []urfave.Flag{jobflags.RulesFlag(), o.reducersFlag("one per group")},
			Before:      cli.NoArguments,
			Action: o.withRules(func(_ *urfave.Context, r *routing.Router) error {
				_, err := fmt.Println(strings.Join(route.Options(r.Partitions), " "))
				return err
			}),
		}, {
			Name:        "assign",
			Usage:       "print each line after its partition",
			ArgsUsage:   "[FILE...]",
			Description: example("mapper examples/traffic.log | partitioner assign --reducers 4"),
			Flags:       o.routerFlags(),
			Action:      o.withRouter(func(c *urfave.Context, r *routing.Router) error { return r.Assign(c.Args().Slice(), os.Stdout) }),
		}, {
			Name:        "split",
			Usage:       "write each line to its part file, in a folder that appears whole or not at all",
			ArgsUsage:   "[FILE...]",
			Description: example("mapper examples/traffic.log | LC_ALL=C sort | reducer | partitioner split --rules carrier --names --output out"),
			Flags: append(o.routerFlags(),
				&urfave.StringFlag{Name: "output", Usage: "write to `DIR`, which must not exist"},
				&urfave.BoolFlag{Name: "names", Usage: "name each file for its group of --rules"}),
			Action: o.withRouter(split),
		}, {
			Name:        "groups",
			Usage:       "list partition, group name and number of prefixes",
			Description: example("partitioner groups --rules carrier"),
			Flags:       []urfave.Flag{jobflags.RulesFlag()},
			Before:      cli.NoArguments,
			Action:      o.withRules(func(_ *urfave.Context, r *routing.Router) error { return routing.Groups(r.Rules, os.Stdout) }),
		}, {
			Name:        "stats",
			Usage:       "draw the lines and bytes of each partition, with the skew and the heaviest keys",
			ArgsUsage:   "[FILE...]",
			Description: example("mapper --no-combine examples/traffic.log | partitioner stats --rules carrier"),
			Flags:       o.routerFlags(),
			Action: o.withRouter(func(c *urfave.Context, r *routing.Router) error {
				width, _, _ := term.GetSize(int(os.Stdout.Fd()))
				return r.Stats(context.Background(), c.Args().Slice(), os.Stdout, cmp.Or(width, 80))
			}),
		}, {
			Name:        "provinces",
			Usage:       "write a rules file of China's provinces, from libphonenumber's data",
			Description: example("partitioner provinces > provinces.tsv"),
			Before:      cli.NoArguments,
			Action:      func(*urfave.Context) error { return provinces.Write(os.Stdout) },
		}, {
			Name:        "balance",
			Usage:       "write rules that make parts even and, joined, in key order, from a sample of a log or of mapper's output",
			ArgsUsage:   "[FILE...]",
			Description: example("partitioner balance --reducers 4 examples/traffic.log > even.tsv"),
			Flags:       []urfave.Flag{o.reducersFlag("")},
			Action: func(c *urfave.Context) error {
				if err := cli.Require(c, "reducers"); err != nil {
					return err
				}
				return routing.Balance(context.Background(), c.Args().Slice(), o.reducers, rows.PhoneReader(), os.Stdout)
			},
		}},
	}, os.Args[1:])
}

func example(line string) string { return "Example:\n   " + line }

func split(c *urfave.Context, r *routing.Router) error {
	if err := cli.Require(c, "output"); err != nil {
		return err
	}
	if c.Bool("names") && (r.Rules == nil || r.Partitions != len(r.Rules.Groups)) {
		return process.Usagef("--names writes a file for each group: give --rules, and no --reducers")
	}
	ctx := process.Interruptible()
	return output.Write(ctx, c.String("output"), func(folder *output.Folder) error {
		return r.Split(ctx, c.Args().Slice(), folder, c.Bool("names"))
	})
}
