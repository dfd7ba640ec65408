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
)

// ErrInterrupted reports that a signal stopped a write.
var ErrInterrupted = errors.New("Interrupted") //nolint:staticcheck // Hadoop's word

// Write creates or replaces the file with what fill writes, and creates the folders above it.
// The file gets its name only when it is whole. After an error or a signal, it is as it was.
func (p Path) Write(fill func(*os.File) error) error {
	// A rename would replace a device or a link, such as /dev/stdout, and not write to it.
	if info, err := p.disk().Lstat(p.key()); err == nil && !info.Mode().IsRegular() {
		return p.openAndFill(os.O_CREATE|os.O_TRUNC, fill)
	}

	// The leading dot hides the draft from jobs, even if SIGKILL leaves it behind.
	draft := p
	draft.Absolute = path.Join(path.Dir(p.Absolute), "."+strconv.FormatUint(rand.Uint64(), 36)+"._COPYING_")
	signals := catchSignals()
	defer signal.Stop(signals)
	file, err := draft.create(os.O_CREATE | os.O_EXCL)
	if err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- draft.fillAndClose(file, fill) }()
	select {
	case err = <-done:
		// Ctrl-C also ends the program that feeds stdin, which looks like the end of the data.
		// Stop returns only once a signal that has arrived is in the channel.
		if signal.Stop(signals); len(signals) > 0 {
			err = ErrInterrupted
		}
	case <-signals:
		err = ErrInterrupted
	}
	if err == nil {
		err = draft.Rename(p)
	}
	if err != nil {
		_ = draft.Remove() // the first error says more
	}
	return err
}

// catchSignals returns a channel for the signals that would end the process.
func catchSignals() chan os.Signal {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	return signals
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
