package streaming

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"

	"keyroute/internal/disk/scratch"
	"keyroute/internal/streaming/child"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// mapAndAskPartitions runs a map task whose partitions a command chooses. That may answer only at its end, so the lines wait in a file.
func (w *mapWorker) mapAndAskPartitions(ctx context.Context, t *task) error {
	mapped, err := scratch.File()
	if err != nil {
		return err
	}
	defer mapped.Close()
	if err := t.runMapper(ctx, io.MultiWriter(w.echo, mapped)); err != nil {
		return err
	}
	answers := &partitionList{reducers: t.job.Reducers}
	feed := func(_ context.Context, stdin child.Stdin) error { return copyLines(stdin, fromStart(mapped)) }
	if err := t.runCommand(ctx, t.job.PartitionCommand, feed, answers); err != nil {
		return err
	}
	w.sorter.Run = w.runs.NewRun(w.run.splitOfTask[t.Number])
	out := w.newCollector(t, w.run.shuffleSeparator())
	out.partitionOf = answers.next
	if err := copyLines(out, fromStart(mapped)); err != nil {
		return err
	}
	if t.RecordsOut = out.records; out.records != int64(len(answers.partitions)) {
		return fmt.Errorf("%s: the partitioner read %d lines and printed %d: print one for each", t, out.records, len(answers.partitions))
	}
	return w.sorter.Flush()
}

func fromStart(file *os.File) io.Reader { return io.NewSectionReader(file, 0, math.MaxInt64) }

// partitionList is a writer of blocks of lines, each of which is a partition's number.
type partitionList struct {
	reducers   int
	partitions []int32
	taken      int
}

func (l *partitionList) Write(block []byte) (int, error) {
	for line := range lines.All(block) {
		partition, err := strconv.Atoi(string(bytes.TrimSpace(line)))
		if err != nil || partition < 0 || partition >= l.reducers {
			return 0, fmt.Errorf("the partitioner printed %s, which is no partition from 0 to %d", quote.Excerpt(line), l.reducers-1)
		}
		l.partitions = append(l.partitions, int32(partition))
	}
	return len(block), nil
}

// next returns each partition in turn, and then 0.
func (l *partitionList) next([]byte) int {
	if l.taken == len(l.partitions) {
		return 0
	}
	l.taken++
	return int(l.partitions[l.taken-1])
}
