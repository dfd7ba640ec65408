// Package machine says what a job may use when the user has not.
package machine

import (
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"golang.org/x/sys/unix"

	"keyroute/internal/engine"
)

const (
	mostMemory  = 1 << 30
	leastMemory = 8 << 20

	// Go's runtime reserves about this much address space, which it does not touch.
	runtimeAddressSpace = 1300 << 20
)

// Resources returns a worker for each core, and 1 GiB of memory unless a limit calls for less.
func Resources() engine.Resources {
	memory := uint64(mostMemory)
	// The job's commands live in the same cgroup, and get the other half.
	if limit, err := memlimit.FromCgroup(); err == nil {
		memory = min(memory, limit/2)
	}
	// Buffers take more address space than memory, since parts of them are never touched.
	var addressSpace unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &addressSpace) == nil {
		memory = min(memory, (max(addressSpace.Cur, runtimeAddressSpace)-runtimeAddressSpace)/3)
	}
	return engine.Resources{Memory: int(max(memory, leastMemory)), Workers: runtime.GOMAXPROCS(0)}
}
