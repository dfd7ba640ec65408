package main

import (
	"cmp"
	"math"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/cli/jobflags"
	"keyroute/internal/hadoop/keyfield"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/process"
	"keyroute/internal/routing"
	"keyroute/internal/routing/rules"
)

// options are the flags that choose a partitioner.
type options struct {
	reducers, keyFields int
	spec                *keyfield.Spec
}

func (o *options) reducersFlag(fallback string) urfave.Flag {
	return cli.CountFlag("reducers", "use `N` partitions", fallback, partition.Max, &o.reducers)
}

func (o *options) routerFlags() []urfave.Flag {
	return []urfave.Flag{
		jobflags.RulesFlag(),
		o.reducersFlag("one per group of --rules"),
		cli.CountFlag("key-fields", "the key is the first `N` fields", "1", math.MaxInt32, &o.keyFields),
		cli.Flag("key-spec", "hash the key's `RANGES`, such as -k1,1, as KeyFieldBasedPartitioner does", "", func(text string) error {
			spec, err := keyfield.Parse(text, "\t")
			o.spec = &spec
			return err
		}),
	}
}

type action func(*urfave.Context, *routing.Router) error

func (o *options) withRules(run action) urfave.ActionFunc {
	return func(c *urfave.Context) error {
		if err := cli.Require(c, "rules"); err != nil {
			return err
		}
		return o.withRouter(run)(c)
	}
}

func (o *options) withRouter(run action) urfave.ActionFunc {
	return func(c *urfave.Context) (err error) {
		r := &routing.Router{Partitions: o.reducers, KeyFields: o.keyFields}
		switch {
		case !c.IsSet("rules") && o.reducers == 0:
			return process.Usagef("give --rules or --reducers")
		case !c.IsSet("rules"):
			r.PartitionOf = partition.Scheme{Reducers: o.reducers, Fields: o.spec}.Func()
			return run(c, r)
		case o.keyFields != 0 || o.spec != nil:
			return process.Usagef("--key-fields and --key-spec choose a hash, so they cannot go with --rules")
		}
		if r.Rules, err = rules.Load(c.String("rules")); err != nil {
			return err
		}
		r.Partitions = cmp.Or(o.reducers, len(r.Rules.Groups))
		if r.PartitionOf, err = r.Rules.For(r.Partitions); err != nil {
			return err
		}
		return run(c, r)
	}
}
