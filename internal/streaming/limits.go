package streaming

import (
	"cmp"
	"fmt"
	"io"

	"keyroute/internal/hadoop/property"
)

// defaultContainerMiB is the memory of a task's container in stock Hadoop.
const defaultContainerMiB = 1024

// containerMiB returns the memory that a cluster gives the task, and what to say of a command that passes it.
func (t *task) containerMiB() (limit int64, explanation string) {
	name := "mapreduce." + t.Kind + ".memory.mb"
	limit = cmp.Or(property.Of(t.job.Properties).Count(name), defaultContainerMiB)
	return limit, fmt.Sprintf("a cluster kills a task past %d MiB: keep less in memory, or raise %s", limit, name)
}

// localDisk returns a writer for what Hadoop would store on the task's own disk. It fails once that passes the job's limit.
func (t *task) localDisk() io.Writer {
	if t.job.WriteLimit < 0 {
		return io.Discard
	}
	return limitedDisk{t}
}

type limitedDisk struct{ task *task }

func (d limitedDisk) Write(records []byte) (int, error) {
	t := d.task
	if t.writtenLocally += int64(len(records)); t.writtenLocally > t.job.WriteLimit {
		return 0, fmt.Errorf("%s: its records for the shuffle have passed %d bytes, at which Hadoop kills a task: write less in the mapper, use more tasks, or raise %s",
			t, t.job.WriteLimit, property.WriteLimit)
	}
	return len(records), nil
}
