package tree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"unicode/utf8"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/program"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/hadoop/uri"
	"keyroute/internal/process"
)

// Each attempt of a task has a folder in the job's output. Hadoop publishes the files of
// the one attempt that it accepts, so a retry or a speculative copy never repeats a line.

// Output is the way into this attempt's folder.
type Output struct {
	// Dir is where to write: that folder if it is local, or else a copy that Upload sends there.
	Dir string

	stage, jobDir, firstStep string
}

// NewOutput finds the folder in a task's environment.
func NewOutput() (*Output, error) {
	attemptDir, jobDir := property.Task(property.TaskOutputDir), property.Task(property.OutputDir)
	switch {
	case attemptDir == "":
		return nil, process.Usagef("only a task of a job has an output folder: start the job with partitioner run")
	case property.MayBeCut(property.TaskOutputDir):
		return nil, fmt.Errorf("%s cuts the name of the output folder short: raise it", property.TruncateLimit)
	}
	if err := checkCommitter(); err != nil {
		return nil, err
	}
	if dir, err := uri.LocalPath(attemptDir); err == nil {
		return &Output{Dir: dir}, nil
	}
	// The attempt's folder and its parent may not exist yet, so the upload is merged into the job's folder.
	below, isBelow := strings.CutPrefix(attemptDir, jobDir+"/")
	switch {
	case !isBelow:
		return nil, fmt.Errorf("the task's folder %s is not in the output %s: use Hadoop's FileOutputCommitter", attemptDir, jobDir)
	case strings.ContainsAny(jobDir, `*?[{\`):
		return nil, fmt.Errorf("hadoop fs would take the output %s for a pattern: choose another name", jobDir)
	}
	parent := os.TempDir()
	if inContainer() {
		parent = "." // YARN gives this folder space, and removes it
	}
	stage, err := os.MkdirTemp(parent, "keyroute-tree-")
	firstStep, _, _ := strings.Cut(below, "/")
	return &Output{Dir: fspath.Join(stage, "tree/"+below), stage: stage, jobDir: jobDir, firstStep: firstStep}, err
}

// checkCommitter fails unless the attempt's folder will be published. Under a direct committer, the job would succeed without it.
func checkCommitter() error {
	class := property.Task.Word(property.Committer)
	if class == "" || class == property.Truncate(property.FileCommitter, property.TaskLimit()) {
		return nil
	}
	return fmt.Errorf("this job's committer, %s, may not publish the task's files: pass -D %s=%s, as partitioner run does, and see that the cluster does not make another final",
		class, property.Committer, property.FileCommitter)
}

// jobFile holds the job's settings in a YARN container.
const jobFile = "job.xml"

func inContainer() bool { return os.Getenv("CONTAINER_ID") != "" && program.IsFile(jobFile) }

// Close removes the copy.
func (o *Output) Close() {
	if o.stage != "" {
		_ = os.RemoveAll(o.stage) // it only takes space
	}
}

// Upload sends a closed tree to the attempt's folder, unless it is there.
func (o *Output) Upload(t *Tree) error {
	if o.stage == "" || len(t.files) == 0 {
		return nil
	}
	if t.spellings != "" {
		_ = os.RemoveAll(string(t.spellings)) // in the upload, it would only take time
	}
	source := "tree"
	if !t.isASCII() {
		// A JVM without a UTF-8 locale passes over such names in silence. This way it finds no source at all.
		source = "tree-é"
		if err := os.Rename(fspath.Join(o.stage, "tree"), fspath.Join(o.stage, source)); err != nil {
			return err
		}
	}
	// With -d, a file needs no rename. Hadoop 2.7 does not know it, and then does nothing.
	log, err := o.fileSystemShell("-put", "-d", source+"/"+o.firstStep, o.jobDir)
	if bytes.Contains(log, []byte("Illegal option -d")) {
		log, err = o.fileSystemShell("-put", source+"/"+o.firstStep, o.jobDir)
	}
	if err == nil {
		return nil
	}
	err = fmt.Errorf("cannot put the task's files in %s: %w\n%s", o.jobDir, err, bytes.TrimSpace(log))
	if !t.isASCII() {
		return errors.Join(err, errors.New("names beyond ASCII need a UTF-8 locale that the nodes have, as in -cmdenv LC_ALL=en_US.UTF-8"))
	}
	return err
}

// fileSystemShell runs hadoop fs in the stage. A node need not have that launcher, but a container has what it would start.
func (o *Output) fileSystemShell(args ...string) (log []byte, err error) {
	words, env := []string{"hadoop", "fs"}, withUTF8(os.Environ())
	if inContainer() {
		settings, err := fspath.Absolute(jobFile)
		if err != nil {
			return nil, err
		}
		words = []string{
			fspath.Join(os.Getenv("JAVA_HOME"), "bin/java"),
			"-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", // it shares the container's memory, and runs briefly
			"org.apache.hadoop.fs.FsShell", "-conf", settings,
		}
		// Without Kerberos, a container runs under the NodeManager's account, and only the task's own JVM acts as the job's owner.
		env = append(env, "HADOOP_USER_NAME="+cmp.Or(property.Task(property.User), os.Getenv("USER")))
	}
	shell := exec.Command(words[0], slices.Concat(words[1:], args)...)
	shell.Dir, shell.Env, shell.SysProcAttr = o.stage, env, process.KillWithParent()
	return shell.CombinedOutput()
}

func withUTF8(env []string) []string {
	if locale := strings.ToLower(os.Getenv("LC_ALL")); strings.HasSuffix(locale, ".utf-8") || strings.HasSuffix(locale, ".utf8") {
		return env
	}
	return append(env, "LC_ALL=C.UTF-8")
}

func (t *Tree) isASCII() bool {
	for folder := range t.files {
		if name := folder + t.FileName; utf8.RuneCountInString(name) != len(name) {
			return false
		}
	}
	return true
}
