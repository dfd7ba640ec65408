package process

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Catch sends INT, TERM, HUP, QUIT and any more to signals, in place of ending the process.
// A signal that the caller ignores, as nohup does, stays ignored.
func Catch(signals chan<- os.Signal, more ...os.Signal) {
	for _, s := range append(more, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT) {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
}

// interrupts has a channel for each call of Interruptible.
var interrupts []chan os.Signal

// Interrupt is the cause of a context that a signal has ended.
type Interrupt struct{ Signal syscall.Signal }

func (i Interrupt) Error() string {
	return fmt.Sprintf("stopped by %s; nothing was published", unix.SignalName(i.Signal))
}

// Interruptible returns a context that INT, TERM, HUP or QUIT ends, for a command that has something to clean up.
func Interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	interrupts = append(interrupts, signals)
	Catch(signals)
	go func() { cancel(Interrupt{(<-signals).(syscall.Signal)}) }()
	return ctx
}

// StopCatching undoes Interruptible.
func StopCatching() {
	for _, signals := range interrupts {
		signal.Stop(signals)
	}
}

// ExitBy ends the process as a signal would have.
// A shell stops its script on Ctrl-C only if the running command dies of it.
func ExitBy(s os.Signal) {
	number := s.(syscall.Signal)
	// Go would answer the other signals with a stack trace, or not at all. Hadoop and
	// shells report every signal as 128 plus its number, so to them it is the same.
	switch number {
	case syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL:
		signal.Reset(s)
		_ = syscall.Kill(os.Getpid(), number)
		time.Sleep(time.Second) // another thread may be the one to get it
	}
	os.Exit(128 + int(number))
}

// InForeground reports whether this process gets the signals of a terminal's keys.
func InForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}
