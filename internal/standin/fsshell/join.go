package fsshell

import (
	"errors"
	"os"
	"slices"

	"keyroute/internal/standin/hdfs"
)

// This file has the commands that join several files into one.

func appendToFile(s *shell, args []string) error {
	names, last := splitDestination(args)
	destination, err := s.destination(last)
	if err != nil {
		return err
	}
	return destination.Append(func(file *os.File) error {
		if slices.Equal(names, []string{"-"}) {
			return fromStdin(file)
		}
		if slices.Contains(names, "-") {
			return errors.New("stdin (-) must be the sole input argument when present")
		}
		for _, name := range names {
			source, err := s.namespace.LocalPath(name)
			switch {
			case err != nil:
				return err
			case source.IsDir():
				return source.Errorf(isDirectory)
			case os.SameFile(source.Info, destination.Info):
				return source.Errorf("cannot append a file to itself")
			}
			if err := copyFile(file, source); err != nil {
				return err
			}
		}
		return nil
	})
}

func getmerge(s *shell, args []string) error {
	patterns, last := splitDestination(args)
	destination, err := s.namespace.LocalPath(last)
	if err != nil {
		return err
	}
	if destination.IsDir() {
		return destination.Errorf(isDirectory)
	}
	var sources []hdfs.Path
	err = s.eachExisting(patterns, func(p hdfs.Path) error {
		if !p.IsDir() {
			sources = append(sources, p)
			return nil
		}
		children, err := p.Children()
		slices.SortFunc(children, hdfs.Compare)
		sources = append(sources, slices.DeleteFunc(children, hdfs.Path.IsDir)...)
		return err
	})
	if err != nil || s.status != 0 {
		return err // the destination keeps what it had
	}
	return destination.Write(func(file *os.File) error {
		for _, source := range sources {
			if err := copyFile(file, source); err != nil {
				return err
			}
			if s.has("nl") && (source.Size() > 0 || !s.has("skip-empty-file")) {
				if _, err := file.WriteString("\n"); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
