// Package child runs one command: fed, drained and reaped, with all that it started.
package child

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// maxUnread is how much input a command may leave. Hadoop buffers this much;
	// with more, its write fails.
	maxUnread = 128 << 10

	// grace is how long stdout may stay open and silent after the command has exited.
	grace = 3 * time.Second
)

// Command is a program and how to run it. No shell is involved.
type Command struct {
	Path string
	Args []string // with the program's name first
	Dir  string
	Env  []string

	// Timeout is how long a command may go without reading, writing or reporting. 0 is no limit.
	Timeout time.Duration
	// MemoryMiB is how much a command may hold, with the processes that it has started. 0 is no limit.
	MemoryMiB int64
	// SharesTerminal leaves the command in our process group, so that it can read the terminal. What it starts is then not killed.
	SharesTerminal bool
	// AnyExit accepts every exit status.
	AnyExit bool
	// Concurrency is how many commands run at once. They share the user's quota of pipe buffers.
	Concurrency int

	// Stderr takes each line of stderr. An error stops the command.
	Stderr func(line []byte) error
	// CutStderr, if it is set, may end a piece of a long line sooner.
	CutStderr func(piece []byte) int
	// StdinCopy, if set, gets a copy of what is written to stdin.
	StdinCopy io.Writer
}

// Feed writes a command's stdin. Its context ends when the command is stopped.
type Feed func(context.Context, Stdin) error

// Usage is what a command used, with the processes that it started.
type Usage struct {
	CPU        time.Duration
	PeakMemory int64 // resident bytes; a brief peak can be missed
}

// Failure is something that the command did wrong.
type Failure struct {
	What        string // such as "exited with status 2"
	Status      int    // the exit status, if that is what was wrong
	TimedOut    bool
	OutOfMemory bool
	// Starved says that the command timed out while Feed had nothing to give it.
	Starved bool
}

func (f *Failure) Error() string { return f.What }

// process is a running Command.
type process struct {
	*Command
	cmd                     *exec.Cmd
	cancel                  context.CancelCauseFunc
	stdin, stdout, stderr   *os.File // our ends
	unread                  *os.File // the command's end of stdin
	stdinPacer, stdoutPacer pacer

	active      atomic.Bool // it has read, written or reported since the last tick
	stdoutStall atomic.Bool // we are handling its stdout, so it may be waiting for us
	stderrStall atomic.Bool // the same for stderr
	starved     atomic.Bool // Feed is running, but is not writing
	exited      atomic.Bool
	peakMemory  int64
}

// Run starts the command, with feed writing its stdin and drain reading its stdout.
// When Run returns, both have returned and the command's process group is dead.
// The error is the first thing that went wrong.
func (c *Command) Run(ctx context.Context, feed Feed, drain func(io.Reader) error) (Usage, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	p := &process{Command: c, cancel: cancel}
	defer p.closePipes()
	if err := p.start(); err != nil {
		return Usage{}, err
	}
	// Killing the group and closing the pipes ends every wait below.
	killGroup := sync.OnceFunc(p.killGroup)
	defer context.AfterFunc(ctx, func() {
		killGroup()
		_ = p.stdin.Close()
		_ = p.stdout.Close()
	})()

	fed := p.spawn(func() error { return p.feedStdin(ctx, feed) })
	drained := p.spawn(func() error { return drain(stdout{p}) })
	logged := p.spawn(p.readStderr)
	exited := p.spawn(p.wait)

	p.awaitOrTimeOut(exited)
	p.exited.Store(true)
	if !p.await(drained, grace) {
		p.stopOn(&Failure{What: "exited, but a process that it started still holds its stdout: wait for that process, or redirect its output"})
		<-drained
	}
	killGroup()
	p.awaitOrTimeOut(p.spawn(p.checkUnread))
	<-fed
	if !p.await(logged, grace) {
		_ = p.stderr.Close() // only a process that has left the group can still hold it
		<-logged
	}
	return p.usage(), context.Cause(ctx)
}

func (p *process) start() error {
	var stdout, stderr *os.File
	var errs [3]error
	p.unread, p.stdin, errs[0] = os.Pipe()
	p.stdout, stdout, errs[1] = os.Pipe()
	p.stderr, stderr, errs[2] = os.Pipe()
	defer stdout.Close()
	defer stderr.Close()
	if err := cmp.Or(errs[:]...); err != nil {
		return fmt.Errorf("cannot start %s: %w", p.Args[0], err)
	}
	p.stdinPacer, p.stdoutPacer = newPacer(widen(p.unread, p.Concurrency)), newPacer(widen(stdout, p.Concurrency))
	p.cmd = &exec.Cmd{
		Path: p.Path, Args: p.Args, Dir: p.Dir, Env: p.Env,
		Stdin: p.unread, Stdout: stdout, Stderr: stderr,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: !p.SharesTerminal},
	}
	err := p.cmd.Start()
	if err == nil {
		return nil
	}
	for _, shortage := range []error{unix.EMFILE, unix.ENFILE, unix.EAGAIN, unix.ENOMEM} {
		if errors.Is(err, shortage) {
			return fmt.Errorf("cannot start %s: %w", p.Args[0], err) // not the command's fault
		}
	}
	return &Failure{What: "cannot start: " + err.Error()}
}

func (p *process) killGroup() {
	if p.SharesTerminal {
		_ = p.cmd.Process.Kill()
	} else {
		_ = unix.Kill(-p.cmd.Process.Pid, unix.SIGKILL)
	}
}

func (p *process) closePipes() {
	for _, pipe := range []*os.File{p.stdin, p.stdout, p.stderr, p.unread} {
		_ = pipe.Close() // some are closed already
	}
}

// stopOn stops the command if err is not nil. Only the first such error is kept.
func (p *process) stopOn(err error) {
	if err != nil {
		p.cancel(err)
	}
}

// spawn runs work in the background, and returns a channel that is closed when it is done.
func (p *process) spawn(work func() error) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		p.stopOn(work())
	}()
	return done
}

// wait waits for the command to exit, and judges how it did.
func (p *process) wait() error {
	err := p.cmd.Wait()
	var exit *exec.ExitError
	switch {
	case !errors.As(err, &exit):
		return err
	case p.AnyExit:
		return nil
	}
	if status := exit.Sys().(syscall.WaitStatus); status.Signaled() {
		return &Failure{What: fmt.Sprintf("was killed by signal %d, %s", status.Signal(), unix.SignalName(status.Signal()))}
	}
	return &Failure{What: fmt.Sprintf("exited with status %d", exit.ExitCode()), Status: exit.ExitCode()}
}

// checkUnread takes over the input of a command that has exited. Counting what is
// left, rather than waiting for a broken pipe, makes the outcome the same on every run.
func (p *process) checkUnread() error {
	if n, _ := io.CopyN(io.Discard, p.unread, maxUnread+1); n > maxUnread {
		return &Failure{What: "exited without reading all of its input, which on Hadoop fails with a broken pipe: read stdin to its end"}
	}
	return nil
}

func (p *process) usage() Usage {
	state := p.cmd.ProcessState
	if state == nil {
		return Usage{}
	}
	return Usage{CPU: state.UserTime() + state.SystemTime(), PeakMemory: max(p.peakMemory, peakAtExit(state))}
}
