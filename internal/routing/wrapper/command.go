package wrapper

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"keyroute/internal/hadoop/route"
	"keyroute/internal/process"
)

// Command is a user's mapper, combiner or reducer. It shares the wrapper's stderr, and gets its signals.
type Command struct {
	Words   []string
	Env     route.Restored
	AnyExit bool // its exit status does not count

	stderr *os.File // if not the wrapper's
}

// Run runs the command to its end. feed writes its stdin, and drain reads its stdout.
// Where either is nil, the command has the wrapper's own. If the command fails, the error is a process.ChildError.
func (c *Command) Run(feed func(io.Writer) error, drain func(io.Reader) error) error {
	child, err := c.start(feed != nil, drain != nil)
	if err != nil {
		return fmt.Errorf("cannot start %s: %w", c.Words[0], err)
	}
	fed := make(chan error, 1)
	go func() { fed <- child.feed(feed) }()
	drainErr := child.drain(drain)
	status, err := child.wait()
	if err != nil {
		return err
	}
	stoppedByUs := child.stopped.Load() && status.Signal() == syscall.SIGKILL
	stoppedByReader := errors.Is(drainErr, process.ErrStdoutClosed) && status.Signal() == syscall.SIGPIPE
	if status != 0 && !stoppedByUs && !stoppedByReader && !c.AnyExit {
		return process.ChildError{Status: status} // feed may be waiting for input, and is left behind
	}
	if drainErr != nil {
		return drainErr
	}
	return <-fed
}

func (c *child) feed(write func(io.Writer) error) error {
	if write == nil {
		return nil
	}
	defer c.stdin.Close()
	err := write(&tolerantWriter{to: c.stdin})
	if errors.Is(err, syscall.EPIPE) {
		return nil // the wrapper stops reading as the command did, and Hadoop judges that
	}
	if err != nil {
		c.stop() // before its input ends, or it would take that for the whole
	}
	return err
}

func (c *child) drain(read func(io.Reader) error) error {
	if read == nil {
		return nil
	}
	defer c.stdout.Close()
	err := read(c.stdout)
	switch {
	case errors.Is(err, process.ErrIncomplete):
		_, _ = io.Copy(io.Discard, c.stdout) // the command is about to say why it failed
	case errors.Is(err, process.ErrStdoutClosed):
		// The command meets a closed pipe too, and may still fail for a cause of its own.
	case err != nil:
		c.stop()
	}
	return err
}

// toleratedBytes is how much input Hadoop's buffer and a pipe hold for a command that does not read.
const toleratedBytes = (128 + 64) << 10

// tolerantWriter hides a closed pipe for the first toleratedBytes. Hadoop lets a command
// leave that much unread, and the added routes must not tip it over.
type tolerantWriter struct {
	to    io.Writer
	total int
}

func (w *tolerantWriter) Write(data []byte) (int, error) {
	w.total += len(data)
	n, err := w.to.Write(data)
	if errors.Is(err, syscall.EPIPE) && w.total <= toleratedBytes {
		return len(data), nil
	}
	return n, err
}
