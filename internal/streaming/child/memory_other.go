//go:build !linux

package child

import (
	"os"
	"syscall"
)

func residentMemory(int) int64 { return 0 }

// peakAtExit returns the kernel's record of a command's peak memory, which macOS keeps in bytes.
func peakAtExit(state *os.ProcessState) int64 { return state.SysUsage().(*syscall.Rusage).Maxrss }
