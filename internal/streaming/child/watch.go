package child

import (
	"fmt"
	"time"
)

// maxTick is how often a running command is looked at.
const maxTick = 100 * time.Millisecond

// await waits for done, and gives up once the command has been idle for patience. 0 waits for ever.
//
// Idle time is counted in ticks, not read from the clock. While we are stopped, as by
// Ctrl-Z, there are no ticks, so the command is not blamed for having waited for us.
func (p *process) await(done <-chan struct{}, patience time.Duration) bool {
	tick := maxTick
	if patience > 0 {
		tick = min(patience/4, maxTick)
	}
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for idle := time.Duration(0); patience == 0 || idle < patience; {
		select {
		case <-done:
			return true
		case <-ticker.C:
		}
		idle += tick
		if p.active.Swap(false) || p.stdoutStall.Load() || p.stderrStall.Load() {
			idle = 0
		}
		if !p.exited.Load() {
			p.peakMemory = max(p.peakMemory, residentMemory(p.cmd.Process.Pid))
		}
		if used := p.peakMemory >> 20; p.MemoryMiB > 0 && used > p.MemoryMiB {
			p.stopOn(&Failure{What: fmt.Sprintf("was stopped with %d MiB of memory", used), OutOfMemory: true})
		}
	}
	return false
}

// awaitOrTimeOut waits for done, and stops the command if it is idle for its Timeout.
func (p *process) awaitOrTimeOut(done <-chan struct{}) {
	if p.await(done, p.Timeout) {
		return
	}
	p.stopOn(&Failure{
		What:     fmt.Sprintf("read, wrote and reported nothing for %v (mapreduce.task.timeout)", p.Timeout),
		TimedOut: true,
		Starved:  p.starved.Load(),
	})
	<-done
}
