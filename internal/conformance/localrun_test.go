package conformance

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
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

// binDir holds the commands for the length of the test run.
var binDir string

var buildCommands = sync.OnceValue(func() error {
	out, err := exec.Command("go", "build", "-o", binDir, "keyroute/localrun", "keyroute/partitioner").CombinedOutput()
	if err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
})

// command returns the path of one of the project's commands, freshly built.
func command(t *testing.T, name string) string {
	t.Helper()
	must(t, buildCommands())
	noteSources(t)
	return filepath.Join(binDir, name)
}

// noteSources makes "go test" drop its cached result when the commands change. It watches the
// files that a test looks at, and knows nothing of those that a child process reads.
func noteSources(t *testing.T) {
	t.Helper()
	for _, pattern := range []string{"../../go.mod", "../../*/*.go", "../../internal/*/*"} {
		paths, err := filepath.Glob(pattern)
		must(t, err)
		for _, path := range paths {
			_, err := os.Stat(path)
			must(t, err)
		}
	}
}

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "keyroute-conformance-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(binDir) }()
	m.Run()
}
