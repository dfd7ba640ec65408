package streamjob

import (
	"bytes"
	"context"
	"io"
	"strconv"

	"keyroute/internal/engine"
	"keyroute/internal/input"
	"keyroute/internal/lines"
	"keyroute/internal/partition"
	"keyroute/internal/shuffle"
)

func (r *run) newMapTask(number int) *task {
	return &task{run: r, number: number, split: &r.splits[r.tasks[number]], counters: r.counters}
}

// records returns the lines of the task's split. With a separator, each follows its offset.
func (t *task) records(ctx context.Context, offsetSeparator string) blocks {
	return func(use func([]byte) error) error {
		var count int64
		defer func() { t.count("Map input records", count) }()
		return t.split.Read(ctx, &t.progress.Mapped, func(text *input.Text) error {
			offset := text.Offset
			var numbered []byte
			return lines.EachRaw(text, func(block []byte) error {
				start := offset
				if offset += int64(len(block)); start == 0 {
					block = bytes.TrimPrefix(block, lines.BOM)
				}
				if offsetSeparator == "" {
					block = lines.Normalize(block)
					count += lines.Count(block)
					return use(block)
				}
				for numbered = numbered[:0]; len(block) > 0; count++ {
					line, rest := lines.CutRaw(block)
					numbered = append(strconv.AppendInt(numbered, start, 10), offsetSeparator...)
					numbered = append(append(numbered, line...), '\n')
					block, start = rest, offset-int64(len(rest))
				}
				return use(numbered)
			})
		})
	}
}

// mapInput returns what the mapper command reads.
func (t *task) mapInput(ctx context.Context) blocks {
	switch cut := (lines.KeyCut{Separator: t.KeySeparator}); {
	case t.KeySeparator == "" && t.IgnoreKey:
		return t.records(ctx, "")
	case t.KeySeparator == "":
		return t.records(ctx, t.MapSeparator)
	case !t.IgnoreKey:
		return newJoiner(cut, t.MapSeparator).rejoin(t.records(ctx, ""))
	default:
		return func(use func([]byte) error) error {
			j := newJoiner(cut, "")
			return t.records(ctx, "")(func(block []byte) error {
				values := block[:0]
				for line := range bytes.Lines(block) {
					values = append(values, j.value(line, j.KeyLength(line[:len(line)-1]))...)
				}
				return use(values)
			})
		}
	}
}

// mapOutput returns the task's output, and where its keys end.
func (t *task) mapOutput(ctx context.Context) (out blocks, cut lines.KeyCut) {
	switch {
	case t.Mapper != nil:
		out, cut = t.pipe(ctx, t.Mapper, t.mapInput(ctx)), t.Cut
	case t.KeySeparator != "":
		out, cut.Separator = t.records(ctx, ""), t.KeySeparator
	default:
		out, cut.Separator = t.records(ctx, "\t"), "\t"
	}
	return t.kept("out", out), cut
}

func (r *run) mapOnly(ctx context.Context, number int, out io.Writer) error {
	source, cut := r.newMapTask(number).mapOutput(ctx)
	j := newJoiner(cut, r.OutputSeparator)
	err := j.rejoin(source)(writeTo(out))
	r.count("Map output records", j.count)
	return err
}

// mapper is one worker of a job that has reducers.
type mapper struct {
	*run
	runs        *shuffle.Shuffle
	sorter      *shuffle.Sorter
	partitionOf partition.Func
}

func (r *run) newMapper(runs *shuffle.Shuffle) engine.Mapper {
	m := &mapper{run: r, runs: runs, partitionOf: r.Func(), sorter: shuffle.NewSorter(r.TaskMemory())}
	if r.combinerRuns > 0 {
		m.sorter = shuffle.NewSorter(r.TaskMemory() / 2)
	}
	if r.offsetKeys() && r.Fields == nil {
		m.partitionOf = func(key []byte) int {
			offset, _ := strconv.ParseInt(string(key), 10, 64)
			return partition.Offset(offset, r.Reducers)
		}
	}
	return m
}

func (m *mapper) Flush() error { return nil }
func (m *mapper) Close()       { m.sorter.Close() }

func (m *mapper) Map(ctx context.Context, number int) error { return m.mapTask(ctx, number, nil) }

// mapTask sorts a task's output into the shuffle. A copy goes to show, if that is not nil.
func (m *mapper) mapTask(ctx context.Context, number int, show io.Writer) error {
	t := m.newMapTask(number)
	source, cut := t.mapOutput(ctx)
	if show != nil {
		source = tee(source, show)
	}
	return m.combined(ctx, t, m.combinerRuns, m.runs, m.finalSeparator(), func(to *shuffle.RunWriter, separator string) error {
		m.sorter.Run = to
		j := newJoiner(cut, separator)
		if err := t.collect(source, j, m.partitionOf, m.sorter.Add); err != nil {
			return err
		}
		m.count("Map output records", j.count)
		return m.sorter.Flush()
	})
}

// finalSeparator joins key and value in the records that reduce tasks read.
func (r *run) finalSeparator() string {
	if r.Reducer == nil {
		return r.OutputSeparator
	}
	return r.ReduceSeparator
}

// combined passes what produce writes through the combiner so many times, and on to runs.
//
// Hadoop combines each spill. Here the combiner sees a task's whole output, one
// partition at a time, so that the result does not depend on -memory.
func (m *mapper) combined(ctx context.Context, t *task, times int, runs *shuffle.Shuffle, separator string, produce func(*shuffle.RunWriter, string) error) error {
	to := runs.NewRun(m.tasks[t.number])
	if times == 0 {
		return produce(to, separator)
	}
	before := shuffle.New(shuffle.Config{Partitions: m.Reducers, Resident: m.TaskMemory() / 4, MergeMemory: m.TaskMemory() / 4})
	defer before.Close()
	if err := m.combined(ctx, t, times-1, before, m.ReduceSeparator, produce); err != nil {
		return err
	}
	for p, records := range before.Records() {
		if records == 0 {
			continue
		}
		j := newJoiner(m.ReduceCut, separator)
		err := before.Read(ctx, p, func(in *shuffle.Merge) error {
			combine := func(in blocks) blocks { return t.pipe(ctx, m.Combiner, in) }
			out := m.keyWatch.around(combine, m.newPairReader(in).blocks, m.ReduceSeparator, m.ReduceCut)
			return t.collect(out, j, func([]byte) int { return p }, to.Add)
		})
		if err != nil {
			return err
		}
		m.count("Combine input records", records)
		m.count("Combine output records", j.count)
	}
	return to.Flush()
}
