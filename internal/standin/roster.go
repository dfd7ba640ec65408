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
type roster struct {
	file *os.File
	path string
}

const rosterVariable = "KEYROUTE_RUNNING_JOBS"

func newRoster() (roster, error) {
	file, err := os.CreateTemp("", "keyroute-roster-")
	if err != nil {
		return roster{}, err
	}
	path, err := fspath.Absolute(file.Name())
	return roster{file, path}, cmp.Or(err, os.Setenv(rosterVariable, path))
}

// These lead from a roster's path to the script's other temporary files.
const (
	// recordsSuffix is for its own copy of each job's record. Another run may prune those that lie with HDFS.
	recordsSuffix   = "-jobs"
	usedFilesSuffix = "-used"
)

func (r roster) close() {
	if r.file == nil {
		return
	}
	_ = os.Remove(r.path)
	_ = os.Remove(r.path + usedFilesSuffix)
	_ = os.RemoveAll(r.path + recordsSuffix)
	_ = r.file.Close()
}

// outlines returns those of the script's jobs, in the order in which they started.
func (r roster) outlines() (jobs []*record.Job) {
	paths, _ := io.ReadAll(r.file) // it is our own open file
	for path := range strings.FieldsFuncSeq(string(paths), func(c rune) bool { return c == 0 }) {
		load := func() *record.Job { return readRecord(path) }
		jobs = append(jobs, load().Outline(load))
	}
	return jobs
}

func readRecord(path string) *record.Job {
	job, err := history.Read(path)
	if err != nil {
		job = record.Start("streamjob", nil)
		job.End(fmt.Errorf("its record is lost: %w", err))
	}
	return job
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

// list gives the script a record of the job. Without an HDFS, the entry is in the script's own store already.
func (m member) list(entry *history.Entry, store history.Store) error {
	if !m.isJoined() || entry == nil {
		return nil
	}
	if own := history.Store(m.file.Name() + recordsSuffix); own != store {
		if err := entry.CopyTo(own); err != nil {
			return err
		}
	}
	_, err := m.file.WriteString(entry.Path() + "\x00")
	return err
}

func (m member) leave() { _ = m.file.Close() }

// recordsFolder is the name of the store that lies with HDFS.
const recordsFolder = "jobs"

// historyOf returns where a script's records are kept.
func historyOf(namespace *hdfs.Namespace) history.Store {
	if folder := namespace.Reserved(recordsFolder); folder != "" {
		return history.Store(folder)
	}
	if roster := os.Getenv(rosterVariable); program.IsFile(roster) {
		return history.Store(roster + recordsSuffix)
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
