package hdfs

import (
	"cmp"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/signal"
	"path"
	"strconv"
	"syscall"

	"keyroute/internal/process"
)

// Write creates or replaces the file with what fill writes, and creates the folders above it.
// The file gets its name only when it is whole. After an error it is as it was,
// and so it is after a signal, which ends the process.
func (p Path) Write(fill func(*os.File) error) error {
	// A rename would replace a device or a link, such as /dev/stdout, and not write to it.
	if info, err := p.disk().Lstat(p.key()); err == nil && !info.Mode().IsRegular() {
		return p.openAndFill(os.O_CREATE|os.O_TRUNC, fill)
	}

	// The leading dot hides the draft from jobs, even if SIGKILL leaves it behind.
	draft := p
	draft.Absolute = path.Join(path.Dir(p.Absolute), "."+strconv.FormatUint(rand.Uint64(), 36)+"._COPYING_")
	signals := make(chan os.Signal, 1)
	process.Catch(signals)
	defer signal.Stop(signals)
	file, err := draft.create(os.O_CREATE | os.O_EXCL)
	if err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- draft.fillAndClose(file, fill) }()

	var caught os.Signal
	select {
	case caught = <-signals:
	case err = <-done:
		// Ctrl-C also ends the program that feeds stdin, which looks like the end of the data.
		// Stop returns only once a signal that has arrived is in the channel.
		signal.Stop(signals)
		if len(signals) > 0 {
			caught = <-signals
		}
	}
	if caught != nil {
		_ = draft.Remove() // if it stays, it is hidden
		process.ExitBy(caught)
	}
	if err == nil {
		err = draft.Rename(p)
	}
	if err != nil {
		_ = draft.Remove() // the first error says more
	}
	return err
}

// Append adds what fill writes to the end of the file, which it creates if need be.
func (p Path) Append(fill func(*os.File) error) error {
	return p.openAndFill(os.O_CREATE|os.O_APPEND, fill)
}

func (p Path) openAndFill(flag int, fill func(*os.File) error) error {
	file, err := p.create(flag)
	if err != nil {
		return err
	}
	return p.fillAndClose(file, fill)
}

func (p Path) create(flag int) (*os.File, error) {
	if err := p.disk().MkdirAll(path.Dir(p.key()), 0o777); errors.Is(err, fs.ErrExist) {
		return nil, p.wrap(syscall.ENOTDIR)
	} else if err != nil {
		return nil, p.wrap(err)
	}
	file, err := p.disk().OpenFile(p.key(), os.O_WRONLY|flag, 0o666)
	return file, p.wrap(err)
}

func (p Path) fillAndClose(file *os.File, fill func(*os.File) error) error {
	err := cmp.Or(fill(file), file.Close())
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == file.Name() {
		return p.wrap(err)
	}
	return err
}
