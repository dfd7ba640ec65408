package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/codec"
	"keyroute/internal/text/lines"
)

// Update makes the golden files pass for output, and reports whether they had to change.
// All new files are written before any takes its place.
func (g Golden) Update(ctx context.Context, output string, memory int) (changed bool, err error) {
	info, absent := os.Stat(g.Path)
	if absent == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return false, fmt.Errorf("-update cannot replace %s, which is no file or folder", g.Path)
	}
	if absent == nil {
		if err := g.Compare(ctx, output, memory); !errors.As(err, new(*Mismatch)) {
			return false, err
		}
	}
	target, err := fspath.Absolute(g.Path)
	if err != nil {
		return false, err
	}
	target = fspath.WithoutLinks(target)
	if err := os.MkdirAll(fspath.Dir(target), 0o777); err != nil {
		return false, err
	}
	stage, err := os.MkdirTemp(fspath.Dir(target), ".keyroute-stage-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(stage)
	if isNewFolder := absent != nil && isDir(output) && path.Ext(target) == ""; isNewFolder || isDir(target) {
		return true, g.replaceFolder(target, output, stage)
	}
	return true, replaceFile(ctx, target, output, stage)
}

// replaceFile writes all the lines of output to target.
func replaceFile(ctx context.Context, target, output, stage string) error {
	draft := fspath.Join(stage, "draft")
	err := writeFile(draft, func(file io.Writer) error {
		encoder, err := codec.Encode(target, file, 1)
		if err != nil {
			return err
		}
		err = readOutput(ctx, output, func(_ string, text io.Reader) error {
			return lines.Each(text, func(block []byte) error {
				_, err := encoder.Write(block)
				return err
			})
		})
		return cmp.Or(err, encoder.Close())
	})
	if err != nil {
		return err
	}
	return os.Rename(draft, target)
}

// replaceFolder gives target the files of output. Of those that are left over it removes only the parts at its top, since target may be a slip for any folder.
func (g Golden) replaceFolder(target, output, stage string) error {
	names, err := Names(output)
	if err != nil {
		return fmt.Errorf("-update cannot write the folder %s: %w", g.Path, err)
	}
	old, _ := Names(target) // it may be new
	for _, name := range old {
		if _, stays := slices.BinarySearch(names, name); !stays && IsSideFile(name) {
			return fmt.Errorf("%s is not in the output, and -update removes only the parts at the top of a folder: move it away, or name another folder", fspath.Join(g.Path, name))
		}
	}
	for _, name := range names {
		if err := copyFile(fspath.Join(output, name), fspath.Join(stage, name)); err != nil {
			return err
		}
	}
	errs := []error{os.MkdirAll(target, 0o777)}
	for _, name := range old {
		folder, base := path.Split(fspath.Join(target, name))
		_ = os.Remove(folder + "." + base + ".crc") // if Hadoop left one, it would no longer hold
		errs = append(errs, os.Remove(folder+base))
	}
	for _, name := range names {
		to := fspath.Join(target, name)
		errs = append(errs, os.MkdirAll(fspath.Dir(to), 0o777), os.Rename(fspath.Join(stage, name), to))
	}
	return cmp.Or(errs...)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return writeFile(to, func(file io.Writer) error {
		_, err := io.Copy(file, source)
		return err
	})
}

func writeFile(name string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(fspath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	return cmp.Or(fill(file), file.Close())
}
