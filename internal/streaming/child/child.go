// Package child runs one command: fed, drained and reaped, with all that it started.
package child

import (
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

	// Timeout ends a command that neither reads, writes nor reports for so long. 0 is none.
	Timeout time.Duration
	// AnyExit accepts every exit status.
	AnyExit bool
	// Stderr takes each line of stderr, and reports whether it is worth showing after a failure.
	Stderr func(line []byte) (show bool)
}

// Failure is something that the command did wrong.
type Failure struct {
	What string   // such as "exited with status 2"
	Tail []string // the last lines of its stderr
}

func (f *Failure) Error() string { return f.What }

func failure(format string, args ...any) error { return &Failure{What: fmt.Sprintf(format, args...)} }

// process is a running Command.
type process struct {
	*Command
	stop                  context.CancelCauseFunc
	stdin, stdout, stderr *os.File // our ends
	unread                *os.File // the command's end of stdin
	lastActive            atomic.Int64
	draining              atomic.Bool // stdout is not being read, because what came is being handled
	exited                atomic.Bool
	tail                  []string
}

// Run starts the command, with feed writing its stdin and drain reading its stdout.
// When Run returns, both have returned and the command's process group is dead.
// The error is the first thing that went wrong.
func (c *Command) Run(ctx context.Context, feed func(Stdin) error, drain func(io.Reader) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	p := &process{Command: c, stop: stop}
	defer p.closePipes()
	cmd, err := p.start()
	if err != nil {
		return err
	}
	// Killing the group and closing the pipes ends every wait below.
	kill := sync.OnceFunc(func() { _ = unix.Kill(-cmd.Process.Pid, unix.SIGKILL) })
	defer context.AfterFunc(ctx, func() {
		kill()
		_, _ = p.stdin.Close(), p.stdout.Close()
	})()

	p.touch()
	fed := p.spawn(func() error {
		// A failure must stop the command before it can take a closed stdin for the end of its input.
		p.check(feed(Stdin{p}))
		_ = p.stdin.Close()
		return nil
	})
	drained := p.spawn(func() error { return drain(activeReader{p}) })
	logged := p.spawn(p.readStderr)
	exited := p.spawn(func() error { return p.exitError(cmd.Wait()) })

	if !p.await(exited, c.Timeout) {
		p.check(failure("read, wrote and reported nothing for %v (mapreduce.task.timeout)", c.Timeout))
		<-exited
	}
	p.exited.Store(true)
	p.touch()
	if !p.await(drained, grace) {
		p.check(failure("exited, but a process that it started still holds its stdout: wait for that process, or redirect its output"))
		<-drained
	}
	kill()
	p.check(p.checkUnread())
	<-fed
	// Only a process that has left the group can still hold stderr.
	_ = p.stderr.SetReadDeadline(time.Now().Add(grace))
	<-logged

	err = context.Cause(ctx)
	if f, ok := err.(*Failure); ok {
		f.Tail = p.tail
	}
	return err
}

func (p *process) start() (*exec.Cmd, error) {
	var stdout, stderr *os.File
	var errs [3]error
	p.unread, p.stdin, errs[0] = os.Pipe()
	p.stdout, stdout, errs[1] = os.Pipe()
	p.stderr, stderr, errs[2] = os.Pipe()
	defer stdout.Close()
	defer stderr.Close()
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	widen(p.unread)
	widen(stdout)
	cmd := &exec.Cmd{
		Path: p.Path, Args: p.Args, Dir: p.Dir, Env: p.Env,
		Stdin: p.unread, Stdout: stdout, Stderr: stderr,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	if err := cmd.Start(); err != nil {
		return nil, failure("cannot start: %v", err)
	}
	return cmd, nil
}

func (p *process) closePipes() {
	for _, pipe := range []*os.File{p.stdin, p.stdout, p.stderr, p.unread} {
		_ = pipe.Close() // some are closed already
	}
}

// check stops the command if err is not nil. Only the first such error is kept.
func (p *process) check(err error) {
	if err != nil {
		p.stop(err)
	}
}

func (p *process) spawn(work func() error) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		p.check(work())
	}()
	return done
}

func (p *process) exitError(err error) error {
	var exit *exec.ExitError
	switch {
	case !errors.As(err, &exit):
		return err
	case p.AnyExit:
		return nil
	}
	if status := exit.Sys().(syscall.WaitStatus); status.Signaled() {
		return failure("was killed by signal %d, %s", status.Signal(), unix.SignalName(status.Signal()))
	}
	return failure("exited with status %d", exit.ExitCode())
}

// checkUnread takes over the input of a command that has exited. Counting what is
// left, rather than waiting for a broken pipe, makes the outcome the same on every run.
func (p *process) checkUnread() error {
	if n, _ := io.CopyN(io.Discard, p.unread, maxUnread+1); n > maxUnread {
		return failure("exited without reading all of its input, which on Hadoop fails with a broken pipe: read stdin to its end")
	}
	return nil
}
