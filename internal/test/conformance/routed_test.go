//go:build hadoop

package conformance

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keyroute/internal/test/testbin"
)

var routedJobs = flag.Int("routed-jobs", 20, "how many random jobs to route in three ways")

func TestRoutedJobsEqualThoseWithAJavaPartitioner(t *testing.T) {
	jar, err := javaCommand(t, "RulesPartitioner").Output()
	must(t, err)
	hadoop := startHadoop(t)
	for i := range *routedJobs {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			job := newRoutedJob(newDice(i))
			inJava := job.inJava(string(bytes.TrimSpace(jar)))
			want, log := inJava.runOn(t, hadoop)
			if want.Failed {
				t.Fatalf("%q failed:\n%s", inJava.args, log)
			}
			routed := job.routed()
			routed.want = want
			for name, r := range map[string]runner{"Hadoop": &routedRunner{routing: job.routing(), hadoop: hadoop}, "localrun": &routedRunner{routing: job.routing()}} {
				if got, log := routed.runOn(t, r); routed.diff(got) != "" {
					t.Errorf("%q on %s (-Java +routed):\n%s\n%s", routed.args, name, routed.diff(got), log)
				}
			}
		})
	}
}

// routedRunner runs jobs through partitioner run, on Hadoop or else on localrun.
type routedRunner struct {
	routing []string
	hadoop  *hadoopBatch
	dir     string
}

func (r *routedRunner) folder(t *testing.T) string {
	if r.dir = t.TempDir(); r.hadoop != nil {
		r.dir = r.hadoop.folder(t)
	}
	return r.dir
}

func (r *routedRunner) run(t *testing.T, args []string) (status int, log string) {
	bin := testbin.Dir(t)
	launcher := []string{filepath.Join(bin, "localrun")}
	if r.hadoop != nil {
		launcher = []string{"printf", `%s\0`} // it hands the rewritten options over, for the JVM that is running
	}
	cmd := exec.Command(filepath.Join(bin, "partitioner"), slices.Concat([]string{"run"}, r.routing, []string{"--"}, launcher, args)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr, cmd.Env = r.dir, &stderr, append(os.Environ(), jobLocale)
	options, err := cmd.Output()
	if err != nil || r.hadoop == nil {
		return cmd.ProcessState.ExitCode(), stderr.String()
	}
	return r.hadoop.run(t, strings.Split(strings.TrimSuffix(string(options), "\x00"), "\x00"))
}
