package traffic

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"keyroute/internal/hadoop/taskenv"
)

// YARN can kill a container for the address space of its processes, used or not, and Go reserves
// over a gigabyte. The job's own message then blames memory, so the task says beforehand what is wrong.
const (
	vmemCheckProperty = "yarn.nodemanager.vmem-check-enabled"
	vmemRatioProperty = "yarn.nodemanager.vmem-pmem-ratio"
)

// warnOfVirtualMemory tells stderr if the job's properties say that YARN will kill this task.
func warnOfVirtualMemory(command string) {
	if taskenv.Property("mapreduce.framework.name") != "yarn" || taskenv.Property(vmemCheckProperty) != "true" {
		return
	}
	// The parent is the task's JVM.
	if warning := virtualMemoryWarning(virtualMiB(os.Getpid()), virtualMiB(os.Getppid())); warning != "" {
		fmt.Fprintf(os.Stderr, "%s: warning: %s\n", command, warning)
	}
}

func virtualMemoryWarning(ownMiB, jvmMiB float64) string {
	sizeProperty := "mapreduce.map.memory.mb"
	if taskenv.Property(isMapProperty) == "false" {
		sizeProperty = "mapreduce.reduce.memory.mb"
	}
	step := positiveProperty("yarn.scheduler.minimum-allocation-mb", 1024)
	roundUp := func(size float64) float64 { return math.Ceil(size/step) * step }
	container, ratio := roundUp(positiveProperty(sizeProperty, 1024)), positiveProperty(vmemRatioProperty, 2.1)
	excess := ownMiB + jvmMiB - container*ratio
	if excess <= 0 {
		return ""
	}
	// Hadoop gives the JVM's heap most of what a container gains. The sums and a margin are yet to come.
	const heapShare, growthMiB = 0.8, 512
	enough := roundUp(container + (excess+growthMiB)/max(ratio-heapShare, 0.1))
	return fmt.Sprintf("YARN may kill this task for running beyond virtual memory limits: it allows %.0f MiB of address space, "+
		"but the JVM reserves %.0f and Go %.0f, little of it used; pass -D %s=%.0f, or have %s set to false on the nodes",
		container*ratio, jvmMiB, ownMiB, sizeProperty, enough, vmemCheckProperty)
}

func positiveProperty(name string, fallback float64) float64 {
	if value, err := strconv.ParseFloat(strings.TrimSpace(taskenv.Property(name)), 64); err == nil && value > 0 {
		return value
	}
	return fallback
}

// virtualMiB returns the address space of a process, or 0 if the system does not tell.
func virtualMiB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	size, _, _ := strings.Cut(string(status), " ")
	pages, _ := strconv.ParseFloat(size, 64)
	return pages * float64(os.Getpagesize()) / (1 << 20)
}
