// Package standin gives a job script the Hadoop that it expects: hadoop, hdfs,
// yarn and mapred, over a folder that stands for HDFS.
//
// A Script makes a HADOOP_HOME whose commands are links to this program, and
// runs the script with it. When the script calls one, the link's name leads to Main.
package standin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"keyroute/internal/disk/inuse"
	"keyroute/internal/disk/scratch"
	"keyroute/internal/engine/record"
	"keyroute/internal/hadoop/program"
	"keyroute/internal/process"
	"keyroute/internal/standin/hdfs"
	"keyroute/internal/text/secret"
)

// Statuses for a command that cannot start, as in a shell.
const (
	statusCannotRun = 126
	StatusNotFound  = 127
)

// Script is a command to run with the stand-in for Hadoop.
type Script struct {
	Settings
	Command []string
	// MountOptions are of the form DIR:PATH.
	MountOptions []string
	// Replay, if it is set, is the one task that a job runs.
	Replay string

	namespace *hdfs.Namespace
	home      home
	jobs      roster
	used      inuse.Log
	earlier   map[stamp]bool
	signals   chan os.Signal
}

// Prepare makes the script's HDFS and home. Close must follow, even after an error.
func (s *Script) Prepare() (err error) {
	// From here on a signal is passed on, so that the temporary files are always removed.
	s.signals, s.earlier = make(chan os.Signal, 8), map[stamp]bool{}
	process.Catch(s.signals, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM)
	if err := s.prepareHDFS(); err != nil {
		return err
	}
	if s.home, err = cachedHome(s.Settings); err != nil {
		return fmt.Errorf("cannot create a HADOOP_HOME; set XDG_CACHE_HOME: %w", err)
	}
	if s.jobs, err = newRoster(); err != nil {
		return fmt.Errorf("cannot create a temporary file; set TMPDIR: %w", err)
	}
	if s.Replay != "" {
		_ = os.Setenv(replayVariable, s.Replay) // an argument holds no NUL
	}
	return errors.Join(s.home.export(), os.Setenv(runVariable, string(s.home)), secret.Export(s.Command))
}

func (s *Script) prepareHDFS() (err error) {
	s.User = userName()
	if s.IsFresh {
		if s.Folder, err = os.MkdirTemp("", "keyroute-hdfs-"); err != nil {
			return fmt.Errorf("cannot create a temporary folder; set TMPDIR: %w", err)
		}
	}
	if err := s.inheritMounts(outerSettings()); err != nil {
		return err
	}
	if err := s.makeFolder(); err != nil {
		return err
	}
	if s.namespace, err = s.openHDFS(s.User, true); err != nil {
		return err
	}
	return s.addMounts()
}

// LogUsedFiles has the script's commands note the files that they use, for Spare.
func (s *Script) LogUsedFiles() (err error) {
	if s.used, err = inuse.StartLog(s.jobs.path + usedFilesSuffix); err != nil {
		return fmt.Errorf("cannot create a temporary file; set TMPDIR: %w", err)
	}
	used := s.Command
	if path, err := program.OnPath(s.Command[0], os.Getenv("PATH")); err == nil {
		used = slices.Concat(used, []string{path})
	}
	return inuse.Announce(inuse.NamedBy("the command's file", used)...)
}

// Spare fails if to write a file or folder would replace one that the command names, or that its jobs have used so far.
func (s *Script) Spare(ctx context.Context, written inuse.File) error {
	targets, err := inuse.FindTargets(ctx, written)
	if err != nil {
		return err
	}
	return s.used.Spare(ctx, targets)
}

// Run runs the command. The record has the status to exit with: the command's, or 128 plus the number of the signal that ended it.
// Its jobs can be read until Close.
func (s *Script) Run() (ran *record.Script, err error) {
	ran = &record.Script{Command: s.Command, Started: time.Now(), Expectations: []record.Expectation{}}
	ran.Status, err = run(s.Command, s.home, s.jobs, s.signals)
	ran.Seconds, ran.Jobs = time.Since(ran.Started).Seconds(), s.jobs.outlines()
	if len(ran.Jobs) > 0 && !s.IsFresh {
		historyOf(s.namespace).Prune()
	}
	return ran, err
}

// Close removes the script's temporary files.
func (s *Script) Close() {
	s.jobs.close()
	if s.IsFresh {
		scratch.RemoveAll(s.Folder)
	}
	signal.Stop(s.signals)
}

func run(command []string, home home, jobs roster, signals <-chan os.Signal) (status int, err error) {
	if filepath.Base(command[0]) == "bash" {
		command = slices.Insert(slices.Clone(command), 1, "--rcfile", home.join(bashrcFile))
	}
	child, err := start(command)
	if err != nil {
		return explainStart(command[0], err)
	}
	var stopped atomic.Bool
	go forward(signals, child.Process, jobs, &stopped)
	if err := child.Wait(); child.ProcessState == nil {
		return 1, err
	}
	if stopped.Load() {
		jobs.signal(syscall.SIGTERM, 0, 0) // any that has started since
		jobs.wait()
	}
	if ended := child.ProcessState.Sys().(syscall.WaitStatus); ended.Signaled() {
		return 128 + int(ended.Signal()), nil
	}
	return child.ProcessState.ExitCode(), nil
}

func forward(signals <-chan os.Signal, child *os.Process, jobs roster, stopped *atomic.Bool) {
	for s := range signals {
		// The terminal has sent Ctrl-C and Ctrl-\ to the child too, and a second one could cut its clean-up short.
		fromKeyboard := (s == syscall.SIGINT || s == syscall.SIGQUIT) && process.InForeground()
		if fromKeyboard {
			continue
		}
		// The shell comes first, or it would go on to its next step when the job ends.
		stops := s == syscall.SIGTERM || s == syscall.SIGHUP
		stopped.CompareAndSwap(false, stops)
		_ = child.Signal(s) // it may just have ended
		if stops {
			jobs.signal(s.(syscall.Signal), 0, 0)
		}
	}
}
