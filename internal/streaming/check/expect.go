package check

import (
	"context"

	"keyroute/internal/engine/record"
	"keyroute/internal/streaming"
	"keyroute/internal/streaming/compare"
)

// Expect is the streaming.Test that compares the output with a golden file or folder.
type Expect struct {
	compare.Golden
	// Updates writes the golden files, where they differ.
	Updates bool
}

// Ready fails if the golden output is missing, or cannot be updated, so that the job need not run in vain.
func (e Expect) Ready() error {
	if e.Updates {
		return e.CheckReplaceable()
	}
	return e.CheckExists()
}

// Judge compares or updates. If that goes well, it returns a note for the user.
func (e Expect) Judge(ctx context.Context, output string, memory int) (note string, err error) {
	if !e.Updates {
		return "the output equals " + e.Path, e.Compare(ctx, output, memory)
	}
	changed, err := e.Update(ctx, output, memory)
	if !changed {
		return "the output equals " + e.Path, err
	}
	return "updated " + e.Path, err
}

// Before is Ready.
func (e Expect) Before(*streaming.Plan, *streaming.Taps) error { return e.Ready() }

// After is Judge.
func (e Expect) After(ctx context.Context, p *streaming.Plan, _ *record.Job, outputDir string) error {
	note, err := e.Judge(ctx, outputDir, p.Resources.Memory)
	if err == nil {
		p.Observer.Note(note)
	}
	return err
}
