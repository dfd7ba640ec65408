package standin

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/engine/record"
	"keyroute/internal/hadoop/program"
	"keyroute/internal/standin/hdfs"
	"keyroute/internal/standin/history"

	"golang.org/x/sys/unix"
)

// A signal for localrun exec reaches only the script's shell, and the job that the shell waits for
// would run on. So each running job locks a byte of a file. The kernel tells who holds a lock, and
// drops it when the job ends, so no signal can reach another process that has taken over its number.
// The file lists the paths of the jobs' records, each ended by a NUL.
type roster struct{ file *os.File }

const rosterVariable = "KEYROUTE_RUNNING_JOBS"

func newRoster() (roster, error) {
	file, err := os.CreateTemp("", "keyroute-roster-")
	if err != nil {
		return roster{}, err
	}
	path, err := fspath.Absolute(file.Name())
	return roster{file}, cmp.Or(err, os.Setenv(rosterVariable, path))
}

func (r roster) close() {
	_ = os.RemoveAll(r.file.Name() + localStoreSuffix)
	_ = os.Remove(r.file.Name())
	_ = r.file.Close()
}

// localStoreSuffix leads from a roster to the records of a script that has no HDFS to keep them with.
const localStoreSuffix = "-jobs"

// jobs returns the records of the script's jobs, in the order in which they started.
func (r roster) jobs(withTasks bool) []*record.Job {
	jobs := []*record.Job{}
	paths, _ := io.ReadAll(r.file) // it is our own open file
	for path := range strings.FieldsFuncSeq(string(paths), func(c rune) bool { return c == 0 }) {
		job, err := history.Read(path, withTasks)
		if err != nil {
			job = record.Start("streamjob", nil)
			job.End(fmt.Errorf("its record is lost: %w", err))
		}
		jobs = append(jobs, job)
	}
	return jobs
}

// member is a job's hold on its script's roster.
type member struct{ file *os.File }

// joinScript puts this process on its script's roster, if the script has kept the variable.
func joinScript() member {
	file, err := os.OpenFile(os.Getenv(rosterVariable), os.O_RDWR|os.O_APPEND, 0)
	if err == nil {
		_ = unix.FcntlFlock(file.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_WRLCK, Start: int64(os.Getpid()), Len: 1})
	}
	return member{file}
}

func (m member) isJoined() bool { return m.file != nil }

func (m member) list(entry *history.Entry) (err error) {
	if m.isJoined() && entry != nil {
		_, err = m.file.WriteString(entry.Path() + "\x00")
	}
	return err
}

func (m member) leave() { _ = m.file.Close() }

// historyOf returns where a script's records are kept.
func historyOf(namespace *hdfs.Namespace) history.Store {
	if folder := namespace.Reserved("jobs"); folder != "" {
		return history.Store(folder)
	}
	if roster := os.Getenv(rosterVariable); program.IsFile(roster) {
		return history.Store(roster + localStoreSuffix)
	}
	return ""
}

// signal sends s to each job whose byte is in a range. A length of 0 has no end.
func (r roster) signal(s unix.Signal, start, length int64) {
	holder := unix.Flock_t{Type: unix.F_WRLCK, Whence: io.SeekStart, Start: start, Len: length}
	if unix.FcntlFlock(r.file.Fd(), unix.F_GETLK, &holder) != nil || holder.Type == unix.F_UNLCK {
		return
	}
	if holder.Pid > 0 {
		_ = unix.Kill(int(holder.Pid), s)
	}
	if before := holder.Start - start; before > 0 {
		r.signal(s, start, before)
	}
	if next := holder.Start + 1; length == 0 {
		r.signal(s, next, 0)
	} else if next < start+length {
		r.signal(s, next, start+length-next)
	}
}

// wait returns once no job is running.
func (r roster) wait() {
	_ = unix.FcntlFlock(r.file.Fd(), unix.F_SETLKW, &unix.Flock_t{Type: unix.F_WRLCK})
}
