package engine

import (
	"context"
	"io"
	"iter"

	"keyroute/internal/engine/output"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/offheap"
)

// piece is a reduce task: a partition, or a range of its keys. The pieces of a
// partition run at the same time and take turns to write.
type piece struct {
	partition  int
	slice      *shuffle.Slice // nil for all of the partition
	part       *part
	turn, done chan struct{}
	last       bool
}

// reduceAll runs the reduce tasks.
func (j *Job) reduceAll(ctx context.Context, runs *shuffle.Shuffle, folder *output.Folder) error {
	slices := make([][]shuffle.Slice, j.Reducers)
	if j.Divisible {
		err := j.Each(ctx, j.Reducers, func(ctx context.Context, partition int) (err error) {
			slices[partition], err = runs.Divide(ctx, partition)
			return err
		})
		if err != nil {
			return err
		}
	}
	var pieces []piece
	var total int64
	for partition, ranges := range slices {
		p := piece{partition: partition, part: j.newPart(folder, partition), done: make(chan struct{})}
		close(p.done)
		for i := range max(len(ranges), 1) {
			if p.turn, p.done, p.last = p.done, make(chan struct{}), i >= len(ranges)-1; ranges != nil {
				p.slice = &ranges[i]
			}
			pieces = append(pieces, p)
		}
		total += runs.Sizes()[partition]
	}
	j.Progress.ReduceTotal.Store(total)
	roomSize := 0
	if len(pieces) > j.Reducers { // a whole partition never waits for a turn
		roomSize = j.TaskMemory() / 4
	}
	return j.Share(ctx, len(pieces), func(ctx context.Context, tasks iter.Seq[int]) error {
		room, err := offheap.Alloc[byte](roomSize)
		if err != nil {
			return err
		}
		defer offheap.Free(room)
		for i := range tasks {
			if err := j.reduce(ctx, runs, &pieces[i], room[:0]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (j *Job) reduce(ctx context.Context, runs *shuffle.Shuffle, p *piece, room []byte) (err error) {
	out := &turnWriter{ctx: ctx, turn: p.turn, to: p.part, held: room}
	use := func(in *shuffle.Merge) error { return j.Reduce(ctx, p.partition, in, out) }
	if p.slice == nil {
		err = runs.Read(ctx, p.partition, &j.Progress.Reduced, use)
	} else {
		err = p.slice.Read(ctx, &j.Progress.Reduced, use)
	}
	if err == nil {
		err = out.release()
	}
	if err == nil && !p.last {
		close(p.done)
	} else if out.myTurn() {
		err = p.part.finish(err)
	}
	return err
}

// turnWriter holds back as much as held has room for until its turn comes, and then writes through.
type turnWriter struct {
	ctx  context.Context
	turn <-chan struct{}
	to   io.Writer
	held []byte
}

func (w *turnWriter) myTurn() bool {
	select {
	case <-w.turn:
		return true
	default:
		return false
	}
}

func (w *turnWriter) Write(data []byte) (int, error) {
	if !w.myTurn() && len(w.held)+len(data) <= cap(w.held) {
		w.held = append(w.held, data...)
		return len(data), nil
	}
	if err := w.release(); err != nil {
		return 0, err
	}
	return w.to.Write(data)
}

// release waits for the turn, and writes what was held back.
func (w *turnWriter) release() error {
	select {
	case <-w.turn:
	case <-w.ctx.Done():
		return context.Cause(w.ctx)
	}
	_, err := w.to.Write(w.held)
	w.held = w.held[:0]
	return err
}
