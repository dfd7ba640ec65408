package process

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

var interrupts = make(chan os.Signal, 1)

// Interruptible returns a context that INT, TERM, HUP or QUIT ends, for a command that
// has something to clean up. A signal that the caller ignores, as nohup does, stays ignored.
func Interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	Catch(interrupts)
	go func() {
		cancel(fmt.Errorf("stopped by %s; nothing was published", unix.SignalName((<-interrupts).(syscall.Signal))))
	}()
	return ctx
}

// StopCatching lets the signals end the process at once again.
func StopCatching() { signal.Stop(interrupts) }

// Abandonable returns what call does, or leaves it behind when ctx ends. It is for
// calls that nothing can interrupt: those on a terminal, an inherited pipe or a FIFO.
func Abandonable[T any](ctx context.Context, call func() (T, error)) (T, error) {
	if ctx.Done() == nil {
		return call()
	}
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
