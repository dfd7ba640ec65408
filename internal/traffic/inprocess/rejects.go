package inprocess

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"sync"

	"keyroute/internal/disk/replace"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/text/lazy"
	"keyroute/internal/text/quote"
	"keyroute/internal/traffic/rows"
)

const rejectsMemory = 4 << 20

// rejects keeps the bad rows of all workers, and writes them in the order of the input.
type rejects struct {
	path string

	mu     sync.Mutex
	sorted *shuffle.Sort
	record []byte // task, line, cause, tab, row
}

const rejectKeyBytes = 8 + 8

var rejectsKind = replace.Kind{Name: "a file of rejects", Recognizes: startsWithRejects}

// rejectStart matches a file, a line and the first words of a cause, in every release. A log or a sum has no such words.
var rejectStart = lazy.Regexp(`^[^\t]+\t\d+\t(column \d|there is no column |too few columns |the line |a quote )`)

func startsWithRejects(file io.Reader) bool {
	start, _ := bufio.NewReader(file).ReadSlice('\n') // the start of a long line is enough
	return rejectStart().Match(start)
}

// CheckRejects fails if the bad rows could not be kept, so that the job need not run in vain.
func (j *Job) CheckRejects() error {
	if j.Rejects == "" {
		return nil
	}
	return explainRejects(rejectsKind.Check(j.Rejects))
}

func explainRejects(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("--rejects: %w", err)
}

// add keeps a bad row. line counts from the start of the task's split.
func (r *rejects) add(task int, line int64, why string, row []byte) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.record = binary.BigEndian.AppendUint64(r.record[:0], uint64(task))
	r.record = binary.BigEndian.AppendUint64(r.record, uint64(line))
	r.record = append(append(r.record, why...), '\t')
	r.record = append(r.record, row...)
	return r.sorted.Add(r.record, rejectKeyBytes)
}

// write writes file, line, cause and row, between tabs. The row comes last, since it may have tabs of its own.
func (r *rejects) write(ctx context.Context, locate func(task int, line int64) rows.Place) error {
	return explainRejects(rejectsKind.Write(ctx, r.path, func(out io.Writer) error {
		return r.sorted.Read(ctx, func(in *shuffle.Merge) error {
			for in.Next() {
				record, _ := in.Record()
				place := locate(int(binary.BigEndian.Uint64(record)), int64(binary.BigEndian.Uint64(record[8:])))
				file := strings.ReplaceAll(quote.Line(place.File), "\t", `\x09`)
				if _, err := fmt.Fprintf(out, "%s\t%d\t%s\n", file, place.Line, record[rejectKeyBytes:]); err != nil {
					return err
				}
			}
			return in.Err()
		})
	}))
}
