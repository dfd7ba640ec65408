package process

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Catch sends INT, TERM, HUP and QUIT to signals, in place of ending the process.
// A signal that the caller ignores, as nohup does, stays ignored.
func Catch(signals chan<- os.Signal) {
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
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
