package wrapper

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"keyroute/internal/hadoop/property"
	"keyroute/internal/text/lines"
)

// heartbeat keeps Hadoop from ending a task whose output it does not see. It reports only
// while there is progress, so a command that hangs still times out.
type heartbeat struct {
	// commandStderr is for the command. Its lines are passed on whole, so that no status lands inside one.
	commandStderr *os.File
	// endMark follows the last line of the command. The pipe itself stays open while a process that it has left in the background runs.
	endMark []byte

	progressed, finishing atomic.Bool
	writing               sync.Mutex
	stopped               chan struct{}
	running               sync.WaitGroup
}

func startHeartbeat() (*heartbeat, error) {
	fromCommand, commandStderr, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	h := &heartbeat{commandStderr: commandStderr, endMark: []byte(rand.Text() + "\n"), stopped: make(chan struct{})}
	h.running.Go(func() {
		defer fromCommand.Close()
		_ = lines.EachRaw(fromCommand, h.passOn) // there is nowhere to report a broken stderr
	})
	h.running.Go(h.beat)
	return h, nil
}

func (h *heartbeat) passOn(block []byte) error {
	text, _, isLast := bytes.Cut(block, h.endMark)
	if err := h.write(text); err != nil || !isLast {
		return err
	}
	return io.EOF
}

func (h *heartbeat) write(text []byte) error {
	h.writing.Lock()
	defer h.writing.Unlock()
	_, err := os.Stderr.Write(text)
	return err
}

func (h *heartbeat) beat() {
	interval := 10 * time.Second
	if timeout := time.Duration(property.Task.Count(property.Timeout)) * time.Millisecond; timeout > 0 {
		interval = min(interval, timeout/4)
	}
	prefix := cmp.Or(property.Task(property.ReporterPrefix), "reporter:")
	for ticks := time.Tick(interval); ; {
		select {
		case <-h.stopped:
			return
		case <-ticks:
		}
		if h.progressed.Swap(false) || h.finishing.Load() {
			_ = h.write(fmt.Appendf(nil, "%sstatus:writing the task's files\n", prefix))
		}
	}
}

func (h *heartbeat) stop() {
	close(h.stopped)
	_, _ = h.commandStderr.Write(h.endMark) // it fails only if nothing reads any more
	_ = h.commandStderr.Close()
	h.running.Wait()
}
