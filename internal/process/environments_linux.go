package process

import (
	"os"
	"strconv"
)

// Environments returns the variables of each process that the user may look into, as it was started.
func Environments() (all [][]byte, err error) {
	entries, err := os.ReadDir("/proc")
	for _, entry := range entries {
		if _, err := strconv.Atoi(entry.Name()); err != nil {
			continue
		}
		if variables, err := os.ReadFile("/proc/" + entry.Name() + "/environ"); err == nil {
			all = append(all, variables)
		}
	}
	return all, err
}
