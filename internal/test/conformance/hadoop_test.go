//go:build hadoop

package conformance

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var record = flag.Bool("record", false, "rewrite the cases in testdata with what Hadoop does")

func TestCasesAreWhatHadoopWrites(t *testing.T) {
	hadoop := startHadoop(t)
	forEachCase(t, func(t *testing.T, path string, c *jobCase) {
		// A job that fails can leave threads behind, which later end the JVM. So it gets one of its own.
		if !c.want.Failed {
			if got, _ := c.runOn(t, hadoop); c.diff(got) == "" {
				return
			}
		}
		// A used JVM is quick but not quite the same: it knows the old names of properties
		// before it reads the options. So the real command has the last word.
		got, log := c.runOn(t, &process{
			program: script(t, "hadoop-streaming"),
			options: []string{"-fs", "file:///", "-jt", "local"},
		})
		switch diff := c.diff(got); {
		case diff == "":
		case *record:
			t.Logf("recorded anew (-old +new):\n%s", diff)
			if got.Failed {
				t.Logf("stderr:\n%s", log)
			}
			c.want = got
			must(t, os.WriteFile(path, c.format(), 0o644))
		default:
			t.Errorf("%s\n(-recorded +Hadoop):\n%s\nstderr:\n%s", c.about, diff, log)
		}
	})
}

func script(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs("../../../scripts/" + name)
	must(t, err)
	return path
}

// javaCommand runs one of the classes in scripts/hadoop on real Hadoop.
func javaCommand(t *testing.T, class string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(script(t, "hadoop/run-java"), append([]string{class}, args...)...)
	// The jobs are too small to repay the optimising compiler.
	cmd.Env = append(os.Environ(), jobLocale, "HADOOP_OPTS=-XX:TieredStopAtLevel=1 "+os.Getenv("HADOOP_OPTS"))
	return cmd
}

// hadoopBatch is the runner that hands jobs to one long-lived JVM, scripts/hadoop/Batch.java.
// A JVM cannot change its folder, so all jobs take turns in the same one.
type hadoopBatch struct {
	dir      string
	jobs     io.Writer
	statuses *bufio.Reader
	log      *os.File
}

func startHadoop(t *testing.T) *hadoopBatch {
	t.Helper()
	log, err := os.OpenFile(filepath.Join(t.TempDir(), "log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	must(t, err)
	cmd := javaCommand(t, "Batch", t.TempDir())
	cmd.Dir, cmd.Stderr = t.TempDir(), log
	cmd.Env = append(cmd.Env, "PWD="+cmd.Dir)
	jobs, err := cmd.StdinPipe()
	must(t, err)
	statuses, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		// The end of its input is what stops the JVM.
		must(t, errors.Join(jobs.Close(), cmd.Wait(), log.Close()))
	})
	h := &hadoopBatch{dir: cmd.Dir, jobs: jobs, statuses: bufio.NewReader(statuses), log: log}
	if _, err := fmt.Fscanln(h.statuses, new(string)); err != nil {
		t.Fatalf("Hadoop did not start: %v\n%s", err, h.takeLog(t))
	}
	return h
}

func (h *hadoopBatch) folder(t *testing.T) string {
	t.Helper()
	entries, err := os.ReadDir(h.dir)
	must(t, err)
	for _, entry := range entries {
		must(t, os.RemoveAll(filepath.Join(h.dir, entry.Name())))
	}
	return h.dir
}

func (h *hadoopBatch) run(t *testing.T, args []string) (status int, log string) {
	t.Helper()
	var encoded []string
	for _, arg := range args {
		encoded = append(encoded, url.QueryEscape(arg))
	}
	_, err := fmt.Fprintln(h.jobs, strings.Join(encoded, " "))
	if err == nil {
		_, err = fmt.Fscanln(h.statuses, &status)
	}
	if err != nil {
		t.Fatalf("Hadoop stopped: %v\n%s", err, h.takeLog(t))
	}
	return status, h.takeLog(t)
}

// takeLog returns what Hadoop has printed since the last call.
func (h *hadoopBatch) takeLog(t *testing.T) string {
	t.Helper()
	log, err := os.ReadFile(h.log.Name())
	must(t, err)
	must(t, h.log.Truncate(0))
	return string(log)
}
