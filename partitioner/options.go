package main

import (
	"cmp"
	"math"

	"github.com/urfave/cli/v2"

	"keyroute/internal/command"
	"keyroute/internal/keyfield"
	"keyroute/internal/keytool"
	"keyroute/internal/partition"
	"keyroute/internal/traffic"
)

// options are the flags that choose a partitioner.
type options struct {
	reducers, keyFields int
	spec                *keyfield.Spec
}

func (o *options) reducersFlag(fallback string) cli.Flag {
	return command.CountFlag("reducers", "use `N` partitions", fallback, partition.Max, &o.reducers)
}

func (o *options) routerFlags() []cli.Flag {
	return []cli.Flag{
		traffic.RulesFlag(),
		o.reducersFlag("one per group of --rules"),
		command.CountFlag("key-fields", "the key is the first `N` fields", "1", math.MaxInt32, &o.keyFields),
		command.Flag("key-spec", "hash the key's `RANGES`, such as -k1,1, as KeyFieldBasedPartitioner does", "", func(text string) error {
			spec, err := keyfield.Parse(text, "\t")
			o.spec = &spec
			return err
		}),
	}
}

type action func(*cli.Context, *keytool.Router) error

func (o *options) withRules(run action) cli.ActionFunc {
	return func(c *cli.Context) error {
		if err := command.Require(c, "rules"); err != nil {
			return err
		}
		return o.withRouter(run)(c)
	}
}

func (o *options) withRouter(run action) cli.ActionFunc {
	return func(c *cli.Context) (err error) {
		r := &keytool.Router{Partitions: o.reducers, KeyFields: o.keyFields}
		switch {
		case !c.IsSet("rules") && o.reducers == 0:
			return command.Usagef("give --rules or --reducers")
		case !c.IsSet("rules"):
			r.PartitionOf = partition.Scheme{Reducers: o.reducers, Fields: o.spec}.Func()
			return run(c, r)
		case o.keyFields != 0 || o.spec != nil:
			return command.Usagef("--key-fields and --key-spec choose a hash, so they cannot go with --rules")
		}
		if r.Rules, err = traffic.Rules(c); err != nil {
			return err
		}
		r.Partitions = cmp.Or(o.reducers, len(r.Rules.Groups))
		if r.PartitionOf, err = r.Rules.For(r.Partitions); err != nil {
			return err
		}
		return run(c, r)
	}
}
