//go:build bench

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A sample is the cost of one run.
type sample struct {
	Seconds          float64
	ProcessorSeconds float64 // of all its processes
	Busy             float64 // that, as a share of what the cores had
	PeakMiB          float64 // resident memory of the largest single process
}

func (b *bench) binDir() string { return filepath.Join(b.cache, "bin") }

// variables are what every command may use, as NAME=value.
func (b *bench) variables() []string {
	return []string{
		"LC_ALL=C",
		"CORES=" + strconv.Itoa(runtime.NumCPU()),
		"REPO=" + b.repo,
		"BENCHMARK=" + os.Args[0],
		"BIN=" + b.binDir(),
		"PYTHON=" + filepath.Join(b.cache, "venv", "bin", "python"),
	}
}

// shell runs a bash command in the scratch folder, and returns its stdout and its cost.
func (b *bench) shell(command string, variables []string) (string, sample, error) {
	if err := b.interrupted.Err(); err != nil {
		return "", sample{}, err
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.Command("bash", "-o", "pipefail", "-c", command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.scratch, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), "PATH="+b.binDir()+":"+os.Getenv("PATH"))
	cmd.Env = append(append(cmd.Env, b.variables()...), variables...)

	forgetPeakMemory()
	start := time.Now()
	if err := cmd.Run(); err != nil {
		tail := stderr.Bytes()[max(0, stderr.Len()-2000):]
		return "", sample{}, fmt.Errorf("%w\n%s", err, bytes.TrimSpace(tail))
	}
	cost := sample{Seconds: time.Since(start).Seconds()}
	cost.ProcessorSeconds = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	cost.Busy = cost.ProcessorSeconds / cost.Seconds / float64(runtime.NumCPU())
	cost.PeakMiB = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // bytes there, KiB elsewhere
		cost.PeakMiB /= 1024
	}
	return strings.TrimSpace(stdout.String()), cost, nil
}

// forgetPeakMemory resets this process's high-water mark. Linux starts a
// child's mark at its parent's, which would charge it for making the inputs.
func forgetPeakMemory() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // other systems have no such file
}

// exportLine renders NAME=value pairs as a line of shell.
func exportLine(variables []string) string {
	line := "export"
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		line += " " + name + "='" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	}
	return line
}
