package routing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"keyroute/internal/engine/output"
	"keyroute/internal/routing/rules"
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
		copy(names, fileNames(r.Rules.Groups))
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

// fileNames returns a name for each group that is visible, stays in its folder, and differs
// from the others even where case and composed accents are not told apart.
func fileNames(groups []rules.Group) []string {
	const maxLength = 200
	names, taken := make([]string, len(groups)), map[string]bool{}
	for p, group := range groups {
		var name strings.Builder
		for rest := group.Name; rest != "" && name.Len() < maxLength; {
			c, size := utf8.DecodeRuneInString(rest)
			if !unicode.IsGraphic(c) || strings.ContainsRune("/\\:%\ufffd", c) || name.Len() == 0 && strings.ContainsRune("._-", c) {
				for _, b := range []byte(rest[:size]) {
					fmt.Fprintf(&name, "%%%02X", b)
				}
			} else {
				name.WriteRune(c)
			}
			rest = rest[size:]
		}
		folded := func() string { return norm.NFC.String(strings.ToLower(strings.ToUpper(name.String()))) }
		for taken[folded()] || name.Len() == 0 {
			fmt.Fprintf(&name, "-%d", p)
		}
		names[p], taken[folded()] = name.String(), true
	}
	return names
}
