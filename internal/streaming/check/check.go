// Package check tests a job: against the output that is expected, and against the other ways that a cluster may run it.
package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"

	"keyroute/internal/engine/output"
	"keyroute/internal/engine/record"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/process"
	"keyroute/internal/streaming"
	"keyroute/internal/streaming/compare"
	"keyroute/internal/text/quote"
)

// A check runs the job once for each variation, and compares the lines with those of
// the baseline, the run that the user asked for. Sorting both outputs to compare them
// would cost more than the run. So a variation's parts are only digested, and are not
// stored. If the digests differ, the variation runs again, into a folder, to see how.

// Cluster is the streaming.Test that runs the job again in the other ways that a cluster may.
type Cluster struct {
	// Output, if it is set, names the job among those of a script, so that a hint can waive it alone.
	Output  string
	allowed []string

	// Of the baseline.
	plan      *streaming.Plan
	given     streaming.Variation
	ran       *record.Job
	outputDir string
	digest    compare.Digest
	routes    routeWatch

	// sideFiles compares the side files under another order of values. It is nil if the job writes none.
	sideFiles compare.Placing
	// rounded is set once a variation has changed only the last digits of numbers.
	rounded bool
}

// Failure is the verdict on a job that a cluster might run with another result.
type Failure struct{ lines []string }

func (f Failure) Error() string { return "check failed: " + strings.Join(f.lines, "\n") }

// NewCluster returns a check that leaves out the Waivers that are allowed.
func NewCluster(allowed []string) (*Cluster, error) {
	for _, name := range allowed {
		if !slices.Contains(Waivers, name) {
			return nil, process.Usagef("-allow %s names nothing that -check tries: choose from %s", name, strings.Join(Waivers, ", "))
		}
	}
	return &Cluster{allowed: allowed}, nil
}

// Before refuses input that could not be read again.
func (c *Cluster) Before(p *streaming.Plan, taps *streaming.Taps) error {
	if stream := p.Stream(); stream != "" {
		return fmt.Errorf("-check reads its input several times, but %s can be read only once: save it to a file", stream)
	}
	c.plan, c.given, c.routes.job = p, p.AsGiven(), p.Job
	p.BlamesOrder = true
	if !c.allows(memoryWaiver) {
		taps.MemoryHint = c.waiverHint(memoryWaiver)
	}
	taps.Keys = c.routes.watchPartition
	return nil
}

// After fails at the first variation that changes the baseline's lines, or else at a warning about clusters.
func (c *Cluster) After(ctx context.Context, p *streaming.Plan, ran *record.Job, outputDir string) error {
	c.ran, c.outputDir = ran, outputDir
	if err := c.digest.AddFiles(ctx, outputDir, p.Resources); err != nil {
		return err
	}
	if err := c.failOnWarning(streaming.AboutSideFiles); err != nil { // it would make any variation look guilty
		return err
	}
	python, err := findBasePython(p)
	if err == nil {
		c.sideFiles, err = c.placeSideFiles(ctx)
	}
	if err != nil {
		return err
	}
	for _, v := range c.variations(python) {
		if c.allows(v.waiver) {
			p.Observer.Note("check: not tried, by -allow " + v.waiver + ": " + v.name)
			continue
		}
		found, err := c.try(ctx, v)
		if err != nil {
			return err
		}
		if found != nil {
			return c.blame(ctx, found)
		}
		passed := "the same result when " + v.name
		if c.allows(chanceWaiver) {
			passed = "no failure when " + v.name
		}
		ran.Checked = append(ran.Checked, passed)
		p.Observer.Note("check: " + passed)
	}
	if c.rounded {
		p.Observer.Note("check: some numbers changed past their ninth significant digit, as they may between runs on a cluster")
	}
	return c.failOnWarning(streaming.AboutFiles, streaming.AboutMemory)
}

func (c *Cluster) failOnWarning(subjects ...string) error {
	for _, warning := range c.plan.ClusterWarnings {
		if slices.Contains(subjects, warning.Subject) && !c.allows(warning.Subject) {
			return Failure{[]string{warning.Text, c.waiverHint(warning.Subject)}}
		}
	}
	return nil
}

func (c *Cluster) allows(waiver string) bool { return slices.Contains(c.allowed, waiver) }

func (c *Cluster) waiverHint(waiver string) string {
	if c.Output != "" {
		return "if the job means this, pass " + quote.Command("--allow", waiver+":"+c.Output)
	}
	return "if the job means this, pass -allow " + waiver
}

// finding is a variation under which the job went wrong.
type finding struct {
	variation
	failure     error  // the job failed
	inventedKey string // or its combiner changed a key
	difference  string // or its lines changed
}

// try runs the job under v. It returns nil if the result is the baseline's.
func (c *Cluster) try(ctx context.Context, v variation) (*finding, error) {
	changed := c.given
	v.apply(&changed)
	keys := &keyWatch{job: c.plan.Job}
	var taps streaming.Taps
	if changed.CombinerPasses > 1 {
		taps.Combiner = keys.watch
	}
	difference, err := c.differenceUnder(ctx, changed, taps, v.waiver == orderWaiver && c.sideFiles != nil)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case isMachineFault(err):
		return nil, fmt.Errorf("-check could not finish, through no fault of the job: %w", err)
	case err != nil || keys.invented != "" || difference != "":
		return &finding{v, err, keys.invented, difference}, nil
	}
	return nil, nil
}

// differenceUnder runs the job, and describes how its lines differ from the baseline's. It returns "" if they pass.
func (c *Cluster) differenceUnder(ctx context.Context, v streaming.Variation, taps streaming.Taps, sideOrderCounts bool) (string, error) {
	run := func(taps streaming.Taps, read func(dir string) error) error {
		return output.Write(ctx, "", func(scratch *output.Folder) error {
			if err := c.plan.Execute(ctx, v, taps, scratch); err != nil {
				return err
			}
			return read(scratch.Dir())
		})
	}
	if c.allows(chanceWaiver) { // the job differs from itself, so only a failure says anything
		taps.Part = func() io.Writer { return io.Discard }
		return "", run(taps, func(string) error { return nil })
	}
	triesDigest := !c.rounded && !sideOrderCounts // a digest knows neither rounding nor order
	if triesDigest {
		var digest compare.Digest
		digesting := taps
		digesting.Part = digest.NewPart
		err := run(digesting, func(dir string) error { return digest.AddFiles(ctx, dir, c.plan.Resources) })
		if err != nil || digest.Equal(&c.digest) {
			return "", err
		}
	}
	placing := compare.ByFolder
	if sideOrderCounts {
		placing = c.sideFiles
	}
	var difference *compare.Difference
	err := run(taps, func(dir string) (err error) {
		difference, err = compare.Lines(ctx, c.outputDir, dir, placing, c.plan.Resources.Memory)
		return err
	})
	switch {
	case err != nil:
		return "", err
	case difference.OnlyRounding():
		c.rounded = true
		return "", nil
	case difference.None() && !triesDigest:
		return "", nil
	case difference.None():
		return "the lines that changed cannot be shown: one more run stored the same lines as the first", nil
	}
	return "lines lost (-) and gained (+):\n" + difference.String(), nil
}

// isMachineFault reports whether err comes from this machine, such as from a full disk.
func isMachineFault(err error) bool {
	var errno syscall.Errno
	var failed *streaming.TaskError
	return errors.As(err, &errno) || errors.Is(err, shuffle.ErrDamaged) || errors.As(err, &failed) && failed.MachineFault
}
