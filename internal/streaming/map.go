package streaming

import (
	"bytes"
	"context"
	"io"
	"iter"
	"strconv"

	"keyroute/internal/engine/input"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/streaming/child"
	"keyroute/internal/text/lines"
)

func (r *run) newMapTask(number int) *task {
	return &task{run: r, number: number, split: &r.splits[r.tasks[number]], counters: r.counters}
}

// readSplit calls use with each raw block of the task's split, and with the offsets at
// which it starts and ends. The first starts before its BOM. use returns its number of lines.
func (t *task) readSplit(ctx context.Context, use func(text *input.Text, raw []byte, start, end int64) (int64, error)) error {
	var records int64
	defer func() { t.count("Map input records", records) }()
	return t.split.Read(ctx, &t.progress.Mapped, func(text *input.Text) error {
		end := text.Offset
		return lines.EachRaw(text, func(raw []byte) error {
			start := end
			if end += int64(len(raw)); start == 0 {
				raw = bytes.TrimPrefix(raw, lines.BOM)
			}
			n, err := use(text, raw, start, end)
			records += n
			return err
		})
	})
}

// plainLines returns the lines of the task's split.
func (t *task) plainLines(ctx context.Context) blocks {
	return func(use func([]byte) error) error {
		return t.readSplit(ctx, func(_ *input.Text, raw []byte, _, _ int64) (int64, error) {
			block := lines.Normalize(raw)
			count := lines.Count(block)
			return count, use(block)
		})
	}
}

// numberedLines returns the lines of the task's split, each after its offset and a separator.
func (t *task) numberedLines(ctx context.Context, separator string) blocks {
	return func(use func([]byte) error) error {
		var block []byte
		return t.readSplit(ctx, func(_ *input.Text, raw []byte, start, end int64) (count int64, err error) {
			for block = block[:0]; len(raw) > 0; count++ {
				line, rest := lines.CutRaw(raw)
				block = append(strconv.AppendInt(block, start, 10), separator...)
				block = append(append(block, line...), '\n')
				raw, start = rest, end-int64(len(rest))
			}
			return count, use(block)
		})
	}
}

// feedMapper writes what the mapper command reads.
func (t *task) feedMapper(ctx context.Context, stdin child.Stdin) error {
	switch cut := (lines.KeyCut{Separator: t.KeySeparator}); {
	case t.KeySeparator == "" && t.IgnoreKey:
		return t.readSplit(ctx, func(text *input.Text, raw []byte, _, end int64) (int64, error) {
			if text.Stored != nil && lines.IsNormal(raw) {
				return lines.Count(raw), stdin.SendStored(raw, text.Stored, end-int64(len(raw)))
			}
			block := lines.Normalize(raw)
			return lines.Count(block), stdin.Send(block)
		})
	case t.KeySeparator == "":
		return t.numberedLines(ctx, t.MapSeparator).feed(stdin)
	case !t.IgnoreKey:
		return newJoiner(cut, t.MapSeparator).rejoin(t.plainLines(ctx)).feed(stdin)
	default:
		j := newJoiner(cut, "")
		return t.plainLines(ctx)(func(block []byte) error {
			values := block[:0]
			for line := range bytes.Lines(block) {
				values = append(values, j.value(line, j.KeyLength(line[:len(line)-1]))...)
			}
			return stdin.Send(values)
		})
	}
}

// mapOutput returns the task's output, and where its keys end.
func (t *task) mapOutput(ctx context.Context) (out blocks, cut lines.KeyCut) {
	switch {
	case t.Mapper != nil:
		out, cut = t.pipe(ctx, t.Mapper, func(stdin child.Stdin) error { return t.feedMapper(ctx, stdin) }), t.Cut
	case t.KeySeparator != "":
		out, cut.Separator = t.plainLines(ctx), t.KeySeparator
	default:
		out, cut.Separator = t.numberedLines(ctx, "\t"), "\t"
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

func (r *run) newMapper(runs *shuffle.Shuffle) *mapper {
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

func (r *run) mapAll(ctx context.Context, runs *shuffle.Shuffle) error {
	return r.Share(ctx, len(r.splits), func(ctx context.Context, tasks iter.Seq[int]) error {
		m := r.newMapper(runs)
		defer m.sorter.Close()
		for number := range tasks {
			if err := m.mapTask(ctx, number, nil); err != nil {
				return err
			}
		}
		return nil
	})
}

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
		err := before.Read(ctx, p, nil, func(in *shuffle.Merge) error {
			combine := func(in blocks) blocks { return t.pipe(ctx, m.Combiner, in.feed) }
			out := m.keyWatch.around(combine, m.newPairReader(in).blocks, records, m.ReduceSeparator, m.ReduceCut)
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
