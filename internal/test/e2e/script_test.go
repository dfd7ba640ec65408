package e2e

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"keyroute/internal/test/testbin"
)

func TestMain(m *testing.M) {
	// Under nohup or in the background, the commands would inherit ignoring the very
	// signals that the tests send. One that is caught here is back to its default there.
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
	testbin.Main(m)
}

func TestScripts(t *testing.T) { runScripts(t, "testdata/script") }

// runScripts runs transcripts, in which $ROOT is the repository and $DATA is testdata.
// After each, no temporary file and no process may be left.
func runScripts(t *testing.T, dir string, variables ...string) {
	bin := testbin.Dir(t)
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, ".tmp/cache"))
			env.Vars = append(env.Vars, variables...)
			env.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
			env.Setenv("BIN", bin)
			env.Setenv("ROOT", testbin.Root)
			env.Setenv("DATA", filepath.Join(testbin.Root, "internal/test/e2e/testdata"))
			env.Setenv("LC_ALL", "C")
			env.Defer(func() { checkLeftovers(t, env.WorkDir) })
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"sh": func(ts *testscript.TestScript, negated bool, args []string) {
				expect(ts, negated, "bash", "-o", "pipefail", "-ec", args[0])
			},
			"status": status,
			"same": func(ts *testscript.TestScript, negated bool, args []string) {
				expect(ts, negated, "diff", "-r", "-x", "_SUCCESS", "-x", ".*.crc", args[0], args[1])
			},
		},
	})
}

func expect(ts *testscript.TestScript, failure bool, program string, args ...string) {
	if err := ts.Exec(program, args...); (err != nil) != failure {
		ts.Fatalf("%s: failure expected: %v, got: %v", program, failure, err)
	}
}

// status N COMMAND... runs a command that must exit with status N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

func checkLeftovers(t *testing.T, work string) {
	for _, pattern := range []string{".tmp/keyroute-job-*", ".tmp/keyroute-roster-*", ".tmp/keyroute-hdfs-*", ".tmp/keyroute-spill-*", ".tmp/.keyroute-*", ".keyroute-*"} {
		if left, _ := filepath.Glob(filepath.Join(work, pattern)); len(left) > 0 {
			t.Errorf("left behind: %s", left)
		}
	}
	if runtime.GOOS != "linux" {
		return
	}
	// A process that a script started, however indirectly, has the script's WORK.
	left, _ := exec.Command("sh", "-c", `grep -lszxF "$0" /proc/[0-9]*/environ`, "WORK="+work).Output()
	if len(left) > 0 {
		t.Errorf("processes left by %s: %s", work, strings.Fields(string(left)))
	}
}
