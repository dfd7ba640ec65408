package main

import (
	"errors"
	"fmt"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/hadoop/route"
	"keyroute/internal/process"
	"keyroute/internal/routing"
	"keyroute/internal/routing/provinces"
	"keyroute/internal/routing/rules"
	"keyroute/internal/traffic/rows"
)

// The commands in this file write rules, or describe them.

func (o *options) flagsCommand() *urfave.Command {
	return &urfave.Command{
		Name:        "flags",
		Usage:       "print the Streaming options that a job needs for mapper --rules",
		Description: example(`localrun $(partitioner flags --rules carrier) -input examples/traffic.log -output out -mapper 'mapper --rules carrier' -reducer reducer`),
		Flags:       []urfave.Flag{rulesFlag(), o.reducersFlag("one per group")},
		Before:      cli.NoArguments,
		Action: o.withRules(func(c *urfave.Context, r *routing.Router) error {
			_, err := fmt.Fprintln(c.App.Writer, strings.Join(route.Options(r.Partitions), " "))
			return err
		}),
	}
}

func (o *options) groupsCommand() *urfave.Command {
	return &urfave.Command{
		Name:        "groups",
		Usage:       "list partition, group name and number of rules",
		Description: example("partitioner groups --rules carrier"),
		Flags:       []urfave.Flag{rulesFlag()},
		Before:      cli.NoArguments,
		Action: o.withRules(func(c *urfave.Context, r *routing.Router) error {
			return routing.Groups(r.Rules, c.App.Writer)
		}),
	}
}

func provincesCommand() *urfave.Command {
	return &urfave.Command{
		Name:        "provinces",
		Usage:       "write a rules file of China's provinces, from libphonenumber's data",
		Description: example("partitioner provinces > provinces.tsv"),
		Before:      cli.NoArguments,
		Action:      func(c *urfave.Context) error { return provinces.Write(c.App.Writer) },
	}
}

func (o *options) balanceCommand() *urfave.Command {
	balance := routing.Balance{Separator: "\t", ReadLog: rows.ReadPhones}
	keyTypes := map[string]routing.KeyType{"phone": routing.PhoneKeys, "text": routing.TextKeys}
	return &urfave.Command{
		Name:      "balance",
		Usage:     "write ranges that make parts even and, joined, in key order",
		ArgsUsage: "[FILE...]",
		Description: "Reads a sample of any mapper's output, or of a traffic log.\n\n" +
			example("partitioner balance --reducers 4 examples/traffic.log > even.tsv"),
		Flags: []urfave.Flag{
			o.reducersFlag(""),
			cli.Flag("key-type", "weigh keys as `phone|text`: one for each distinct phone number, or by lines", "as the first lines show", func(text string) error {
				if balance.KeyType = keyTypes[text]; balance.KeyType == routing.DetectKeys {
					return errors.New("give phone or text")
				}
				return nil
			}),
			cli.SeparatorFlag("separator", "the key ends at `SEP`", "a tab", &balance.Separator),
			cli.Flag("sort", "write ranges for a job that sorts by `OPTIONS`, such as -k1,1nr", "by bytes", func(text string) (err error) {
				balance.Order, err = rules.ParseOrder(text)
				return err
			}),
		},
		Action: func(c *urfave.Context) error {
			if err := cli.Require(c, "reducers"); err != nil {
				return err
			}
			if balance.Order != nil && balance.KeyType == routing.PhoneKeys {
				return process.Usagef("--sort is for keys of text: drop --key-type phone")
			}
			balance.Reducers = o.reducers
			return balance.Run(c.Context, c.Args().Slice(), c.App.Writer)
		},
	}
}
