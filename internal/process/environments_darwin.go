package process

import (
	"os"

	"golang.org/x/sys/unix"
)

// Environments returns the variables of each process that the user may look into, as it was started.
func Environments() (all [][]byte, err error) {
	processes, err := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	for _, p := range processes {
		if variables, err := unix.SysctlRaw("kern.procargs2", int(p.Proc.P_pid)); err == nil {
			all = append(all, variables)
		}
	}
	return all, err
}
