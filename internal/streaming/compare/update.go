package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/disk/replace"
	"keyroute/internal/hadoop/codec"
	"keyroute/internal/text/lines"
)

// CheckReplaceable fails if Update could not take the place of what is at the path.
func (g Golden) CheckReplaceable() error {
	info, err := os.Stat(g.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("-update cannot write %s: %w", g.Path, errors.Unwrap(err))
	case !info.IsDir() && replace.IsStream(g.Path):
		return fmt.Errorf("-update cannot replace %s, which is a device, a pipe or an open stream", g.Path)
	}
	return nil
}

// Update makes the golden files pass for output, and reports whether they had to change. After an error they are as they were.
func (g Golden) Update(ctx context.Context, output string, memory int) (changed bool, err error) {
	if err := g.CheckReplaceable(); err != nil {
		return false, err
	}
	isNew := g.CheckExists() != nil
	if !isNew {
		if err := g.Compare(ctx, output, memory); !errors.As(err, new(*Mismatch)) {
			return false, err
		}
	}
	if isDir(g.Path) || isNew && g.namesFolder(output) {
		return true, replace.Files(ctx, func(batch *replace.Batch) error { return g.draftFolder(ctx, batch, output) })
	}
	return true, replace.File(ctx, g.Path, replace.Plain, func(file io.Writer) error { return g.writeLines(ctx, file, output) })
}

// namesFolder reports whether a path that does not exist yet is to become a folder.
func (g Golden) namesFolder(output string) bool {
	endsInSlash := strings.HasSuffix(g.Path, "/") || strings.HasSuffix(g.Path, "/.")
	hasExtension := path.Ext(g.Path) != ""
	return endsInSlash || isDir(output) && !hasExtension
}

// writeLines writes all the lines of output to one golden file.
func (g Golden) writeLines(ctx context.Context, file io.Writer, output string) error {
	encoder, err := codec.Encode(g.Path, file, 1)
	if err != nil {
		return err
	}
	err = readOutput(ctx, output, asWritten, func(_ string, text io.Reader) error {
		return lines.Each(text, func(block []byte) error {
			_, err := encoder.Write(block)
			return err
		})
	})
	return cmp.Or(err, encoder.Close())
}

// draftFolder gives the golden folder the files of output. Of those that are left
// over it removes only the parts at its top, since the path may be a slip for any folder.
func (g Golden) draftFolder(ctx context.Context, batch *replace.Batch, output string) error {
	names, err := Names(ctx, output)
	if err != nil {
		return fmt.Errorf("-update cannot write the folder %s: %w", g.Path, err)
	}
	folder := fspath.WithoutLinks(g.Path)
	if err := batch.MakeFolder(folder); err != nil {
		return err
	}
	oldNames, err := Names(ctx, folder)
	if err != nil {
		return err
	}
	for _, name := range oldNames {
		old := fspath.Join(folder, name)
		_, stays := slices.BinarySearch(names, name)
		if !stays && IsSideFile(name) {
			return fmt.Errorf("%s is not in the output, and -update removes only the parts at the top of a folder: move it away, or name another folder", fspath.Join(g.Path, name))
		}
		if !stays {
			batch.Remove(old)
		}
		// If Hadoop left a checksum, it would no longer hold.
		batch.Remove(fspath.Join(fspath.Dir(old), "."+path.Base(name)+".crc"))
	}
	for _, name := range names {
		if err := batch.Write(fspath.Join(folder, name), replace.Plain, replace.CopyOf(fspath.Join(output, name))); err != nil {
			return err
		}
	}
	return nil
}
