package main

import (
	"runtime/debug"
	"strings"
	"sync"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/engine"
	"keyroute/internal/engine/machine"
	"keyroute/internal/process"
	"keyroute/internal/streaming/check"
)

// commonFlags returns the flags that both kinds of job have.
func commonFlags(resources *engine.Resources) []urfave.Flag {
	quiet := &urfave.BoolFlag{Name: "quiet", Usage: "print only errors", DisableDefaultText: true}
	return append(resourceFlags(resources), quiet)
}

// defaultResources reads the machine's limits once, though three commands need them for their flags.
var defaultResources = sync.OnceValue(machine.Resources)

// resourceFlags gives resources its defaults, and returns the flags that change them.
func resourceFlags(resources *engine.Resources) []urfave.Flag {
	*resources = defaultResources()
	return []urfave.Flag{
		cli.SizeFlag("memory", "sort and sum in up to `SIZE` of memory", &resources.Memory),
		cli.CountFlag("jobs", "run `N` tasks at once", "one per core", 1024, &resources.Workers),
	}
}

func reportFlag() urfave.Flag {
	return &urfave.StringFlag{Name: "report", Usage: "write what happened to `FILE`, also after a failure: as a web page if it ends in .html, else as JSON"}
}

// expectFlags returns the flags that change how -expect compares.
func expectFlags(expect *check.Expect) []urfave.Flag {
	return []urfave.Flag{
		&urfave.BoolFlag{Name: "unordered", Destination: &expect.Unordered, DisableDefaultText: true, Usage: "let -expect compare a folder by its lines, in any order"},
		&urfave.GenericFlag{Name: "tolerance", Value: &expect.Tolerance, DefaultText: "none", Usage: "let -expect pass fractions that differ by up to `SHARE` of their size, such as 1e-6"},
		&urfave.BoolFlag{Name: "update", Destination: &expect.Updates, DisableDefaultText: true, Usage: "let -expect write the golden files, where they differ"},
	}
}

// checkTestFlags refuses a flag that only changes another, which is not given.
func checkTestFlags(c *urfave.Context, dashes string) error {
	for _, pair := range [][2]string{{"unordered", "expect"}, {"tolerance", "expect"}, {"update", "expect"}, {"allow", "check"}} {
		if c.IsSet(pair[0]) && !c.IsSet(pair[1]) {
			return process.Usagef("%s does nothing without %s", dashes+pair[0], dashes+pair[1])
		}
	}
	return nil
}

// allowedWaivers returns the names given to -allow, which may be repeated or hold a list.
func allowedWaivers(c *urfave.Context) (names []string) {
	for _, list := range c.StringSlice("allow") {
		names = append(names, strings.Split(list, ",")...)
	}
	return names
}

// tuneCollector keeps the heap, which is outside -memory, small beside a small budget.
// It has few pointers, so collecting often costs little, unless thousands of quick tasks churn it.
func tuneCollector(resources engine.Resources) {
	if resources.Memory < 512<<20 {
		debug.SetGCPercent(40)
	}
}
