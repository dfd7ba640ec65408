package conformance

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"keyroute/internal/test/testbin"
)

// jobTimeout is many times what any job here takes; only a hang reaches it.
const jobTimeout = 2 * time.Minute

// jobLocale keeps awk, sort and Java's file names independent of the developer's settings.
const jobLocale = "LC_ALL=C.UTF-8"

func TestLocalrunWritesWhatHadoopWrote(t *testing.T) {
	program := command(t, "localrun")
	forEachCase(t, func(t *testing.T, _ string, c *jobCase) {
		got, log := c.runOn(t, &process{program: program})
		if diff := c.diff(got); diff != "" {
			t.Errorf("%s\n(-Hadoop +localrun):\n%s\nstderr:\n%s", c.about, diff, log)
		}
	})
}

// process is the runner that starts a program for each job.
type process struct {
	program string
	options []string // these come before the job's own
	dir     string
}

func (p *process) folder(t *testing.T) string {
	p.dir = t.TempDir()
	return p.dir
}

func (p *process) run(t *testing.T, args []string) (int, string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), jobTimeout)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, p.program, slices.Concat(p.options, args)...)
	cmd.Dir, cmd.Stderr = p.dir, &stderr
	cmd.Env = append(cmd.Environ(), jobLocale)
	// SIGTERM, unlike the default SIGKILL, lets localrun stop its children.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 10 * time.Second
	err := cmd.Run()

	// A hang or a crash must not pass for the failure that a case expects.
	status, log := cmd.ProcessState.ExitCode(), stderr.String()
	if ctx.Err() != nil || status < 0 || strings.Contains(log, "\ngoroutine ") {
		t.Fatalf("%s hung or crashed: %v\n%s", p.program, err, log)
	}
	return status, log
}

// command returns the path of one of the project's commands, freshly built.
func command(t *testing.T, name string) string { return filepath.Join(testbin.Dir(t), name) }

func TestMain(m *testing.M) { testbin.Main(m) }
