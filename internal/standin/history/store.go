// Package history keeps the record of each job that the stand-in runs, and answers
// from them as YARN and its history server do.
//
// A job has one file, of JSON lines. Each line but the last is its record without the tasks: when
// it starts, when it is accepted, and when it ends. The last holds the tasks, so a listing need not read
// those. The job locks its file, and so a record that never ended tells a killed job from a running one.
package history

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"syscall"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/engine/record"
)

// Kept is how many jobs a Store keeps.
const Kept = 1000

// Store is the folder that holds the records. The empty one keeps none.
type Store string

// Entry is the open file of a running job. A nil one keeps nothing.
type Entry struct {
	files []*os.File // the last is the safest from pruning
	first []byte     // the first line, for a copy
}

// Begin gives a job an id that no other in the store has, and saves its first line.
func (s Store) Begin(job *record.Job) (id string, entry *Entry, err error) {
	if s == "" {
		return "", nil, nil
	}
	if err := os.MkdirAll(string(s), 0o777); err != nil {
		return "", nil, err
	}
	first, err := encodeLine(job)
	if err != nil {
		return "", nil, err
	}
	for number := 1; ; number++ {
		id = fmt.Sprintf("%d_%04d", job.Started.UnixMilli(), number)
		entry = &Entry{first: first}
		if err := entry.create(s.path("job_" + id)); !errors.Is(err, fs.ErrExist) {
			return id, entry, err
		}
	}
}

func (s Store) path(jobID string) string { return fspath.Join(string(s), jobID+".json") }

func (e *Entry) create(path string) error {
	// A task's stderr is its owner's business.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX) // with no locks, the job looks killed until it ends
	e.files = append(e.files, file)
	_, err = file.Write(e.first)
	return err
}

// CopyTo keeps the record in a second store too. It must come before any Save.
func (e *Entry) CopyTo(other Store) error {
	if err := os.MkdirAll(string(other), 0o700); err != nil {
		return err
	}
	return e.create(other.path(rand.Text()))
}

// Path returns what Read takes.
func (e *Entry) Path() string { return e.files[len(e.files)-1].Name() }

func encodeLine(job *record.Job) ([]byte, error) {
	if job.State == record.Running {
		job = job.Safe()
	}
	line, err := json.Marshal(job)
	return append(line, '\n'), err
}

// Save adds the job's state. Once the job has ended, it also closes the entry.
func (e *Entry) Save(job *record.Job) error {
	if e == nil {
		return nil
	}
	line, err := encodeLine(job)
	if err != nil {
		return err
	}
	for _, file := range e.files {
		out := bufio.NewWriter(file) // which keeps its first error for Flush
		_, _ = out.Write(line)
		if job.State != record.Running {
			defer file.Close()
			err = errors.Join(err, writeTasks(out, job.Tasks))
		}
		err = errors.Join(err, out.Flush())
	}
	return err
}

func writeTasks(out *bufio.Writer, tasks record.Tasks) error {
	_ = out.WriteByte('[')
	separator := ""
	err := tasks.EachEncoded(func(encoded []byte) error {
		_, _ = out.WriteString(separator)
		separator = ","
		_, err := out.Write(encoded)
		return err
	})
	_, _ = out.WriteString("]\n")
	return err
}

// Read returns the latest state of the job whose record is at path. Its tasks stay in the file until they are read.
func Read(path string) (*record.Job, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	isAlive := errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
	decoder := json.NewDecoder(file)
	var job *record.Job
	if err := decoder.Decode(&job); err != nil || job == nil {
		return nil, fmt.Errorf("%s is no record of a job", path)
	}
	for job.State == record.Running {
		var later record.Job
		if decoder.Decode(&later) != nil {
			if !isAlive {
				job.State, job.Error = record.Killed, "it was killed before it could leave a record, perhaps for lack of memory or disk space"
			}
			return job, nil
		}
		job = &later
	}
	job.Tasks = tasksAt(path, decoder.InputOffset())
	return job, nil
}

// tasksAt reads a list of tasks as far as it goes. It is cut short if the disk was full, and is gone once it is pruned.
func tasksAt(path string, offset int64) record.Tasks {
	return func(use func(encoded []byte) error) error {
		file, err := os.Open(path)
		if err != nil {
			return nil
		}
		defer file.Close()
		decoder := json.NewDecoder(io.NewSectionReader(file, offset, math.MaxInt64-offset))
		_, _ = decoder.Token() // the opening bracket
		var task json.RawMessage
		for decoder.More() && decoder.Decode(&task) == nil {
			if err := use(task); err != nil {
				return err
			}
		}
		return nil
	}
}

// ids lists the records, in no order.
func (s Store) ids() []string {
	folder, err := os.Open(string(s))
	if err != nil {
		return nil // no job has run yet
	}
	defer folder.Close()
	ids, _ := folder.Readdirnames(0)
	for i, name := range ids {
		ids[i] = strings.TrimSuffix(name, ".json")
	}
	return ids
}

// accepted returns the jobs that a cluster would have given an id.
func (s Store) accepted() (jobs []*record.Job) {
	for _, id := range slices.Sorted(slices.Values(s.ids())) {
		if job := s.find(id); job != nil {
			jobs = append(jobs, job)
		}
	}
	return jobs
}

// find returns nil unless a job of that id was accepted.
func (s Store) find(id string) *record.Job {
	if s == "" || strings.Contains(id, "/") {
		return nil
	}
	job, err := Read(s.path(id))
	if err != nil || job.ID != id {
		return nil
	}
	return job
}

// Prune removes all but the newest Kept records.
func (s Store) Prune() {
	ids := s.ids()
	if len(ids) <= Kept {
		return
	}
	slices.Sort(ids)
	for _, id := range ids[:len(ids)-Kept] {
		_ = os.Remove(s.path(id)) // one that stays only takes space
	}
}
