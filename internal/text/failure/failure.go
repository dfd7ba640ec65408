// Package failure carries a command's failure down a pipe.
//
// A shell reports only the status of a pipe's last command, which would take the
// output of a failed one for the whole input. So a command that fails after it has
// written ends its output with Line, and every command refuses input that holds it.
package failure

import (
	"bytes"
	"errors"
	"io"
)

// Line marks output as incomplete. It has no tab or comma, so cut keeps it, and
// LC_ALL=C sort puts it before digits and letters.
const Line = "!keyroute: the command that wrote this failed and its output is incomplete"

// ErrIncomplete reports input that holds Line.
var ErrIncomplete = errors.New("the input is incomplete, because the keyroute command that wrote it failed: see that command's error")

// Guard calls write with out. If write fails after it has written, Guard ends the output with Line.
// It also passes Line on if write met it, or the next command would see an empty input and succeed.
// write must not leave a buffer to be flushed later.
func Guard(out io.Writer, write func(out io.Writer) error) error {
	watched := &watcher{out: out}
	err := write(watched)
	mustMark := watched.written || errors.Is(err, ErrIncomplete)
	if err == nil || !mustMark {
		return err
	}
	ending := Line + "\n"
	if watched.insideLine {
		ending = "\n" + ending
	}
	_, _ = io.WriteString(out, ending) // err is the cause to report, whether or not this works
	return err
}

// Check returns ErrIncomplete if a block of whole lines holds Line.
func Check(block []byte) error {
	if bytes.Contains(block, []byte(Line)) {
		return ErrIncomplete
	}
	return nil
}

// watcher notes how far the output has come.
type watcher struct {
	out                 io.Writer
	written, insideLine bool
}

func (w *watcher) Write(data []byte) (int, error) {
	n, err := w.out.Write(data)
	if n > 0 {
		w.written = true
		w.insideLine = data[n-1] != '\n'
	}
	return n, err
}
