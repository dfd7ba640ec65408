package streaming

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"keyroute/internal/engine/input"
	"keyroute/internal/engine/output"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/process"
	"keyroute/internal/streaming/compare"
)

// A check runs the job once for each variation, and compares the lines with those of
// the baseline, the run that the user asked for. Sorting both outputs to compare them
// would cost more than the run. So a variation's output is only digested, and is not
// stored. If the digests differ, the variation runs again, into a folder, to show how.

// checkAllowed refuses a name in Request.Allow that waives nothing.
func checkAllowed(names []string) error {
	for _, name := range names {
		if !slices.Contains(Waivers, name) {
			return process.Usagef("-allow %s names nothing that -check tries: choose from %s", name, strings.Join(Waivers, ", "))
		}
	}
	return nil
}

// checkRereadable refuses input that a check could not read again.
func checkRereadable(files []input.File) error {
	if i := slices.IndexFunc(files, func(f input.File) bool { return f.Stream }); i >= 0 {
		return fmt.Errorf("-check reads its input several times, but %s can be read only once: save it to a file", files[i].Path)
	}
	return nil
}

// check fails at the first variation that changes the baseline's lines, or else at a warning about clusters.
func (p *plan) check(ctx context.Context, baseline *run) error {
	for _, v := range variations(baseline) {
		if slices.Contains(p.request.Allow, v.waiver) {
			p.observer.Note("check: not tried, by -allow " + v.waiver + ": " + v.name)
			continue
		}
		found, err := try(ctx, baseline, v)
		if err != nil {
			return err
		}
		if found != nil {
			return blame(ctx, baseline, found)
		}
		p.observer.Note("check: the same result when " + v.name)
	}
	for _, warning := range p.clusterWarnings {
		if !slices.Contains(p.request.Allow, warning.waiver) {
			return fmt.Errorf("check failed: %s\n%s", warning.text, waiverHint(warning.waiver))
		}
	}
	return nil
}

func waiverHint(waiver string) string { return "if the job means this, pass -allow " + waiver }

// finding is a variation under which the job went wrong.
type finding struct {
	variation
	failure     error  // the job failed
	inventedKey string // or its combiner changed a key; with neither, its lines changed
}

// try runs the job under v. It returns nil if the result is the baseline's.
func try(ctx context.Context, baseline *run, v variation) (*finding, error) {
	r := baseline.plan.newRun()
	r.digest, r.digestOnly = &compare.Digest{}, true
	v.apply(r)
	err := output.Write(ctx, "", func(scratch *output.Folder) error { return r.execute(ctx, scratch) })
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case isMachineFault(err):
		return nil, fmt.Errorf("-check could not finish, through no fault of the job: %w", err)
	case err != nil:
		return &finding{variation: v, failure: err}, nil
	case r.keyWatch != nil && r.keyWatch.invented != "":
		return &finding{variation: v, inventedKey: r.keyWatch.invented}, nil
	case !r.digest.Equal(baseline.digest):
		return &finding{variation: v}, nil
	}
	return nil, nil
}

// isMachineFault reports whether err comes from this machine, such as from a full disk.
func isMachineFault(err error) bool {
	var errno syscall.Errno
	var failed *TaskError
	return errors.As(err, &errno) || errors.Is(err, shuffle.ErrDamaged) || errors.As(err, &failed) && failed.machineFault
}

// blame returns the error that explains a finding.
func blame(ctx context.Context, baseline *run, found *finding) error {
	// A job that differs from itself would put the blame on whatever was tried first.
	unsteady, err := try(ctx, baseline, unchanged)
	if err != nil {
		return err
	}
	if unsteady != nil {
		found = unsteady
	}
	if found.waiver == environmentWaiver {
		if found.lesson, err = blameVariable(ctx, baseline); err != nil {
			return err
		}
	}
	var message []string
	switch {
	case found.failure != nil:
		// Not wrapped: the baseline's task did not fail, so there is nothing to replay.
		message = []string{"the job fails when " + found.name, found.lesson, found.failure.Error()}
	case found.inventedKey != "":
		message = []string{
			"the combiner changes keys: it wrote " + found.inventedKey + ", which it had not read",
			"Hadoop neither sorts nor partitions a combiner's output again, and may not run it at all: change keys in the mapper or the reducer",
		}
	default:
		message = []string{"the result changes when " + found.name, found.lesson, showDifference(ctx, baseline, found.variation)}
	}
	if found.waiver != "" {
		message = append(message, waiverHint(found.waiver))
	}
	return errors.New("check failed: " + strings.Join(message, "\n"))
}

// showDifference runs the job under v again, and describes how its lines differ from the baseline's.
func showDifference(ctx context.Context, baseline *run, v variation) string {
	r := baseline.plan.newRun()
	v.apply(r)
	var difference compare.Difference
	err := output.Write(ctx, "", func(scratch *output.Folder) (err error) {
		if err := r.execute(ctx, scratch); err != nil {
			return err
		}
		difference, err = compare.Lines(ctx, baseline.outputDir, scratch.Dir(), r.plan.resources.Memory)
		return err
	})
	switch {
	case err != nil:
		return "the lines that changed cannot be shown: " + err.Error()
	case difference.Count == 0:
		return "the lines that changed cannot be shown: one more run stored the same lines as the first"
	}
	return "lines lost (-) and gained (+):\n" + difference.String()
}
