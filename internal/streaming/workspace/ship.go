package workspace

import (
	"archive/tar"
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/codec"
	"keyroute/internal/hadoop/jobconf"
)

// tree writes below one folder. Through os.Root, neither .. nor a link leads out of it.
type tree struct {
	ctx       context.Context
	root      *os.Root
	workspace string
}

// ship copies or unpacks an item into the folder dir, under its base name.
func (w *Workspace) ship(ctx context.Context, item jobconf.ShippedFile, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	t, base := tree{ctx, root, w.dir}, filepath.Base(item.Path)

	// As on a cluster, an archive of any other kind arrives as a plain file.
	name := strings.ToLower(item.Path)
	isZip := strings.HasSuffix(name, ".zip") || strings.HasSuffix(name, ".jar")
	isTar := strings.HasSuffix(name, ".tar") || strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".tar.gz")
	if !item.Unpack || !isZip && !isTar {
		return t.copy(item.Path, base)
	}
	if err := root.MkdirAll(base, 0o700); err != nil {
		return err
	}
	if t.root, err = root.OpenRoot(base); err != nil {
		return err
	}
	defer t.root.Close()
	if isZip {
		return t.unzip(item.Path, func(link string) { w.ZippedLinks = append(w.ZippedLinks, path.Join(item.Name, link)) })
	}
	return t.untar(item.Path, strings.HasSuffix(name, "gz"))
}

// write makes a file that is read-only and executable, as every shipped file is.
func (t tree) write(name string, contents io.Reader) error {
	if err := t.prepare(name); err != nil {
		return err
	}
	file, err := t.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o500)
	if err != nil {
		return err
	}
	for err == nil {
		if _, err = io.CopyN(file, contents, 16<<20); t.ctx.Err() != nil {
			err = context.Cause(t.ctx)
		}
	}
	if err == io.EOF {
		err = nil
	}
	return errors.Join(err, file.Close())
}

// prepare makes way for an entry. An archive may hold a name twice, and the later one counts.
func (t tree) prepare(name string) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("its entry %q lies outside the archive's folder", name)
	}
	_ = t.root.Remove(name)
	return t.root.MkdirAll(path.Dir(name), 0o700)
}

// copy copies a file or a folder, following links.
func (t tree) copy(top, name string) error {
	return fspath.Walk(t.ctx, top, func(entry fspath.Entry) error {
		target := path.Join(name, entry.Name)
		switch {
		case entry.Err != nil:
			return entry.Err
		case entry.Info.IsDir() && fspath.Inside(entry.Path, t.workspace):
			return fs.SkipDir // the user ships a folder that holds TMPDIR
		case entry.Info.IsDir():
			return t.root.MkdirAll(target, 0o700)
		case !entry.Info.Mode().IsRegular():
			return fmt.Errorf("%s is not a regular file", entry.Path)
		}
		file, err := os.Open(entry.Path)
		if err != nil {
			return err
		}
		defer file.Close()
		return t.write(target, file)
	})
}

func (t tree) unzip(archivePath string, noteLink func(name string)) error {
	archive, err := zip.OpenReader(archivePath)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, entry := range archive.File {
		if entry.Mode()&fs.ModeSymlink != 0 {
			noteLink(entry.Name)
		}
		if entry.Mode()&fs.ModeDir != 0 {
			err = t.root.MkdirAll(path.Clean(entry.Name), 0o700)
		} else if contents, openErr := entry.Open(); openErr != nil {
			err = openErr
		} else {
			err = errors.Join(t.write(entry.Name, contents), contents.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t tree) untar(archivePath string, gzipped bool) error {
	file, err := os.Open(archivePath)
	if err != nil {
		return err
	}
	defer file.Close()
	var stored io.Reader = file
	if gzipped {
		if stored, err = codec.Decode(".gz", file); err != nil {
			return err
		}
	}
	archive := tar.NewReader(stored)
	for {
		entry, err := archive.Next()
		if err == io.EOF {
			break
		}
		if err != nil {
			return err
		}
		if err := t.addTarEntry(entry, archive); err != nil {
			return err
		}
	}
	// The checksum of a gzip file comes after the end of the archive in it.
	_, err = io.Copy(io.Discard, stored)
	return err
}

func (t tree) addTarEntry(entry *tar.Header, contents io.Reader) error {
	switch name := path.Clean(entry.Name); entry.Typeflag {
	case tar.TypeDir:
		return t.root.MkdirAll(name, 0o700)
	case tar.TypeReg, tar.TypeGNUSparse:
		return t.write(name, contents)
	case tar.TypeSymlink:
		return errors.Join(t.prepare(name), t.root.Symlink(entry.Linkname, name))
	case tar.TypeLink:
		return errors.Join(t.prepare(name), t.root.Link(entry.Linkname, name))
	}
	return nil
}
