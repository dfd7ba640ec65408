package wrapper

import (
	"cmp"
	"errors"
	"os"
	"os/signal"
	"slices"
	"sync/atomic"
	"syscall"

	"keyroute/internal/hadoop/program"
	"keyroute/internal/process"
)

// child is a running Command.
type child struct {
	process       *os.Process
	stdin, stdout *os.File // our ends of its pipes, or nil
	signals       chan os.Signal
	stopped       atomic.Bool
}

func (c *Command) start(pipeStdin, pipeStdout bool) (started *child, err error) {
	found, err := program.Find(c.Words[0], "", os.Getenv("PATH"))
	if err == nil {
		err = found.MakeExecutable("")
	}
	if err != nil {
		return nil, err
	}
	started = &child{signals: make(chan os.Signal, 8)}
	files := []*os.File{os.Stdin, os.Stdout, cmp.Or(c.stderr, os.Stderr)}
	if pipeStdin {
		if files[0], started.stdin, err = os.Pipe(); err != nil {
			return nil, err
		}
		defer files[0].Close()
	}
	if pipeStdout {
		if started.stdout, files[1], err = os.Pipe(); err != nil {
			return nil, err
		}
		defer files[1].Close()
	}
	process.Catch(started.signals, syscall.SIGUSR1, syscall.SIGUSR2)
	process.StopCatching() // a signal is the command's to answer
	attributes := &os.ProcAttr{Env: c.Env.Apply(os.Environ()), Files: files, Sys: process.KillWithParent()}
	words := slices.Concat([]string{found.Path("")}, c.Words[1:])
	started.process, err = os.StartProcess(words[0], words, attributes)
	if errors.Is(err, syscall.ENOEXEC) { // Java gives a script with no #! line to the shell
		started.process, err = os.StartProcess("/bin/sh", slices.Concat([]string{"/bin/sh"}, words), attributes)
	}
	if err != nil {
		return nil, err
	}
	go func() {
		for s := range started.signals {
			_ = started.process.Signal(s) // it may have ended
		}
	}()
	return started, nil
}

func (c *child) stop() {
	c.stopped.Store(true)
	_ = c.process.Kill() // it may have ended
}

func (c *child) wait() (syscall.WaitStatus, error) {
	state, err := c.process.Wait()
	signal.Stop(c.signals)
	close(c.signals)
	if err != nil {
		return 0, err
	}
	return state.Sys().(syscall.WaitStatus), nil
}
