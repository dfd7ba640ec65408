package fsshell

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"

	"keyroute/internal/disk/inuse"
	"keyroute/internal/standin/hdfs"
)

// This file has the commands that take sources and a destination.

func put(s *shell, args []string) error { return s.upload(args, copier{shell: s}) }

func moveFromLocal(s *shell, args []string) error {
	return s.upload(args, copier{shell: s, move: true})
}

func (s *shell) upload(args []string, c copier) error {
	names, last := splitDestination(args)
	destination, err := s.destination(last)
	if err != nil {
		return err
	}
	if slices.Equal(names, []string{"-"}) {
		return c.copyStdin(destination)
	}
	return s.transfer(names, s.localSource, destination, c.copy)
}

func get(s *shell, args []string) error {
	patterns, last := splitDestination(args)
	destination, err := s.namespace.LocalPath(last)
	if err != nil {
		return err
	}
	return s.transfer(patterns, s.glob, destination, copier{shell: s}.copy)
}

func cp(s *shell, args []string) error { return s.between(args, copier{shell: s}.copy) }

func mv(s *shell, args []string) error {
	return s.between(args, func(source, target hdfs.Path) error {
		switch {
		case !source.IsBeside(target):
			return source.Errorf("Does not match target filesystem")
		case target.Exists():
			return target.Errorf(exists)
		}
		err := source.Rename(target, false)
		if errors.Is(err, syscall.EXDEV) { // local paths may be on two disks
			return copier{shell: s, move: true}.copy(source, target)
		}
		return err
	})
}

// between runs a command whose sources and destination may each be on any file system.
func (s *shell) between(args []string, do func(source, target hdfs.Path) error) error {
	patterns, last := splitDestination(args)
	destination, err := s.destination(last)
	if err != nil {
		return err
	}
	return s.transfer(patterns, s.glob, destination, do)
}

// splitDestination takes the last argument. A lone argument is a source for the current folder.
func splitDestination(args []string) (sources []string, destination string) {
	if len(args) == 1 {
		return args, "."
	}
	return args[:len(args)-1], args[len(args)-1]
}

func (s *shell) destination(pattern string) (hdfs.Path, error) {
	matches, err := s.glob(pattern)
	switch {
	case err != nil:
		return hdfs.Path{}, err
	case len(matches) > 1:
		return hdfs.Path{}, fmt.Errorf("`%s': Too many matches", pattern)
	}
	return matches[0], nil
}

// localSource resolves a local file. Hadoop leaves its wildcards to the shell.
func (s *shell) localSource(name string) ([]hdfs.Path, error) {
	p, err := s.namespace.LocalPath(name)
	if err != nil {
		return nil, err
	}
	return []hdfs.Path{p}, nil
}

// transfer calls do with each source and its target: the destination, or a path inside it.
func (s *shell) transfer(args []string, resolve func(string) ([]hdfs.Path, error), destination hdfs.Path, do func(source, target hdfs.Path) error) error {
	sources, err := s.expand(args, resolve)
	if err != nil {
		return err
	}
	if err := s.checkDestination(destination, len(sources)); err != nil {
		return err
	}
	return each(s, sources, func(source hdfs.Path) error {
		if !source.Exists() {
			return s.missing(source.String())
		}
		target, err := targetIn(destination, source.Name())
		if err != nil {
			return err
		}
		if err := checkNotInside(source, target); err != nil {
			return err
		}
		return do(source, target)
	})
}

func (s *shell) checkDestination(destination hdfs.Path, sources int) error {
	switch {
	case destination.IsDir():
		return nil
	case sources > 1 && destination.Exists():
		return destination.Errorf(notDirectory)
	case sources > 1:
		return destination.Errorf(notFound)
	case !destination.IsTaken():
		return checkParent(destination)
	case !s.has("f"):
		return destination.Errorf(exists)
	case looksLikeDir(destination):
		return destination.Errorf(notDirectory)
	}
	return nil
}

func targetIn(destination hdfs.Path, name string) (hdfs.Path, error) {
	if destination.IsDir() {
		return destination.Child(name)
	}
	return destination, nil
}

// checkNotInside refuses to copy or move a folder into itself.
func checkNotInside(source, target hdfs.Path) error {
	switch {
	case !source.IsDir() || source.IsHDFSFolder() && !target.Local: // an upload leaves that out
	case os.SameFile(source.Info, target.Info):
		return fmt.Errorf("`%s' to `%s': are identical", source, target.URI())
	case target.IsInside(source):
		return fmt.Errorf("`%s' to `%s': is a subdirectory of itself", source, target)
	}
	return nil
}

// copier copies files and folders.
type copier struct {
	*shell
	move bool // remove each source once it is copied
}

func (c copier) copy(source, target hdfs.Path) (err error) {
	switch {
	case source.IsHDFSFolder():
		return nil // it is no part of the user's files, and may hold the target
	case c.move && source.CheckWritable() != nil:
		return source.CheckWritable()
	case c.move && target.IsDir():
		return target.Errorf(exists)
	case c.move && os.SameFile(source.Info, target.Info):
		return fmt.Errorf("`%s' to `%s': are identical", source, target)
	case source.IsDir():
		// Moving a link must not take the files from the folder that it leads to.
		err = copier{shell: c.shell, move: c.move && !source.IsLink()}.copyFolder(source, target)
	case source.IsDraftOf(target):
		return fmt.Errorf("`%s' to `%s': a copy would first remove this draft: use -mv", source, target)
	default:
		err = c.writeTarget(target, func(file *os.File) error { return c.copyContents(file, source) })
	}
	if err == nil && c.has("p") {
		err = target.SetModified(source.Info.ModTime())
	}
	if err == nil && c.move && (c.status == 0 || !source.IsLink()) {
		err = source.Remove()
	}
	return err
}

func (c copier) copyFolder(source, target hdfs.Path) error {
	if target.Exists() && !target.IsDir() {
		return target.Errorf(notDirectory)
	}
	children, err := source.Children()
	if err != nil {
		return err
	}
	if err := target.MkdirAll(); err != nil {
		return err
	}
	return each(c.shell, children, func(child hdfs.Path) error {
		childTarget, err := target.Child(child.Name())
		if err != nil {
			return err
		}
		if err := checkNotInside(child, childTarget); err != nil { // a link may lead there
			return err
		}
		return c.copy(child, childTarget)
	})
}

func (c copier) copyContents(file *os.File, source hdfs.Path) error {
	if err := copyFile(file, source); err != nil {
		return err
	}
	if c.has("p") {
		if err := file.Chmod(source.Info.Mode().Perm()); err != nil {
			return err
		}
	}
	if c.move {
		return file.Sync() // this is about to be the only copy
	}
	return nil
}

func (c copier) copyStdin(destination hdfs.Path) error {
	if !destination.Exists() && looksLikeDir(destination) {
		return destination.Errorf(notFound)
	}
	target, err := targetIn(destination, "-")
	if err != nil {
		return err
	}
	return c.writeTarget(target, fromStdin)
}

func (c copier) writeTarget(target hdfs.Path, fill func(*os.File) error) error {
	if target.IsDir() || target.IsTaken() && !c.has("f") {
		return target.Errorf(exists)
	}
	return target.Write(c.has("f"), fill)
}

func fromStdin(file *os.File) error {
	if err := inuse.Announce(inuse.NamedBy("the uploaded file", []string{"/dev/stdin"})...); err != nil {
		return err
	}
	_, err := io.Copy(file, os.Stdin)
	return err
}

func copyFile(w io.Writer, source hdfs.Path) error {
	file, err := source.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}
