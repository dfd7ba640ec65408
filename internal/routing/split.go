package routing

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sync/errgroup"

	"keyroute/internal/engine/output"
	"keyroute/internal/text/short"
)

// splitMemory is shared by the partitions' buffers. A file is open only while
// its buffer is written, so there may be any number of them.
const splitMemory = 64 << 20

// Split writes each line to its partition's file in folder.
func (r *Router) Split(ctx context.Context, paths []string, folder *output.Folder, byGroup bool) error {
	names := make([]string, r.Partitions)
	for p := range names {
		names[p] = output.PartName(p)
	}
	if byGroup {
		copy(names, r.Rules.FileNames())
	}
	pending, limit := make([][]byte, r.Partitions), min(splitMemory/r.Partitions, 512<<10)
	// One buffer is written while the others fill.
	var writing errgroup.Group
	var spare []byte
	flush := func(p int, last bool) error {
		err := writing.Wait()
		if err == nil {
			full := pending[p]
			pending[p], spare = spare[:0], full
			writing.Go(func() error { return appendTo(folder, names[p], full, last) })
		}
		return err
	}
	empty := true
	err := r.each(ctx, paths, func(p int, _, line []byte) error {
		if pending[p], empty = short.Append(pending[p], line), false; len(pending[p]) < limit {
			return nil
		}
		return flush(p, false)
	})
	if err == nil && empty && len(paths) == 0 && stdinIsPipe() {
		// A failed mapper or reducer looks just like this, and _SUCCESS would hide it.
		err = errors.New("the pipe brought no lines, so nothing was written: did an earlier command fail?")
	}
	for p := 0; p < r.Partitions && err == nil; p++ {
		err = flush(p, true)
	}
	return cmp.Or(err, writing.Wait())
}

func appendTo(folder *output.Folder, name string, text []byte, last bool) error {
	file, err := folder.Append(name)
	if err != nil {
		return err
	}
	if _, err = file.Write(text); err != nil || !last {
		return errors.Join(err, file.Close())
	}
	file.Finish()
	return nil
}

func stdinIsPipe() bool {
	info, err := os.Stdin.Stat()
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}
