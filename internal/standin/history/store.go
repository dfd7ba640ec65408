// Package history keeps the record of each job that the stand-in runs, and answers
// from them as YARN and its history server do.
//
// A job has one file, of JSON lines. Each line but the last is its record without the tasks: when
// it starts, when it is accepted, and when it ends. The last holds the tasks, so a listing need not read
// those. The job locks its file, and so a record that never ended tells a killed job from a running one.
package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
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
type Entry struct{ file *os.File }

// Begin gives a job an id that no other in the store has, and saves its first line.
func (s Store) Begin(job *record.Job) (id string, entry *Entry, err error) {
	if s == "" {
		return "", nil, nil
	}
	if err := os.MkdirAll(string(s), 0o777); err != nil {
		return "", nil, err
	}
	for number := 1; ; number++ {
		id = fmt.Sprintf("%d_%04d", job.Started.UnixMilli(), number)
		// A task's stderr is its owner's business.
		file, err := os.OpenFile(s.path("job_"+id), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", nil, err
		}
		_ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX) // with no locks, the job looks killed until it ends
		entry = &Entry{file}
		return id, entry, entry.Save(job)
	}
}

func (s Store) path(jobID string) string { return fspath.Join(string(s), jobID+".json") }

// Path returns what Read takes.
func (e *Entry) Path() string { return e.file.Name() }

// Save adds the job's state. Once the job has ended, it also closes the entry.
func (e *Entry) Save(job *record.Job) error {
	if e == nil {
		return nil
	}
	withoutTasks := *job
	withoutTasks.Tasks = []record.Task{}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	err := encoder.Encode(withoutTasks)
	if job.State != record.Running {
		defer e.file.Close()
		err = errors.Join(err, encoder.Encode(job.Tasks))
	}
	if err == nil {
		_, err = e.file.Write(text.Bytes())
	}
	return err
}

// Read returns the latest state of the job whose record is at path.
func Read(path string, withTasks bool) (*record.Job, error) {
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
	if withTasks {
		_ = decoder.Decode(&job.Tasks) // they are lost if the disk was full
	}
	return job, nil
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
		if job := s.find(id, false); job != nil {
			jobs = append(jobs, job)
		}
	}
	return jobs
}

// find returns nil unless a job of that id was accepted.
func (s Store) find(id string, withTasks bool) *record.Job {
	if s == "" || strings.Contains(id, "/") {
		return nil
	}
	job, err := Read(s.path(id), withTasks)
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
