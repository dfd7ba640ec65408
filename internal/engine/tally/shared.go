package tally

import (
	"hash/maphash"
	"math/rand/v2"
	"sync"

	"keyroute/internal/hadoop/partition"
)

// Shared is a table that several workers fill at once.
//
// With a table each, every worker would hold, sort and write nearly every key, and
// more workers would hardly help. Here a hash gives each key to one shard, and a
// worker deals its rows into a pile per shard and adds a pile at a time, under a lock.
// While keys are few, a worker's own small table is quicker, so each starts with one.
type Shared struct {
	shards   []shard
	newOwn   func() *Table
	seed     uint64
	textSeed maphash.Seed
}

type shard struct {
	sync.Mutex
	*Table
}

const (
	ownKeys = 1 << 15 // as many as stay in a core's cache

	// A worker passes over a shard that is busy, until its pile is this many times too high.
	pileRows = 512
	patience = 8
)

// NewShared is New for so many workers. Each of its tables gets a sink of its own.
func NewShared(workers, width, memory int, partitionOf partition.Func, newSink func() Sink) *Shared {
	s := &Shared{shards: make([]shard, min(2*workers, 64)), seed: rand.Uint64(), textSeed: maphash.MakeSeed()}
	s.newOwn = func() *Table { return New(width, memory/workers/4, partitionOf, newSink()) }
	for i := range s.shards {
		s.shards[i].Table = New(width, memory/len(s.shards)*3/4, partitionOf, newSink())
		s.shards[i].trialSize /= len(s.shards)
	}
	return s
}

// Shards returns how many shards there are to flush.
func (s *Shared) Shards() int { return len(s.shards) }

// Flush flushes and frees one shard, after every Worker has been flushed.
func (s *Shared) Flush(shard int) error {
	defer s.shards[shard].Close()
	return s.shards[shard].Flush()
}

// Close frees the shards, without flushing.
func (s *Shared) Close() {
	for i := range s.shards {
		s.shards[i].Close()
	}
}

// Worker adds one goroutine's rows to a Shared.
type Worker struct {
	shared *Shared
	own    *Table // nil once the keys have proved many
	piles  []pile
	rows   [][]int32 // of the current batch, by shard
}

type pile struct {
	Batch
	text []byte // holds Texts
}

// NewWorker returns a Worker, which its caller flushes and closes.
func (s *Shared) NewWorker() *Worker {
	return &Worker{shared: s, own: s.newOwn(), piles: make([]pile, len(s.shards)), rows: make([][]int32, len(s.shards))}
}

// Add sums a batch into the table.
func (w *Worker) Add(b *Batch) error {
	if w.own != nil {
		if err := w.own.Add(b); err != nil || w.own.used < ownKeys && !w.own.wasFull {
			return err
		}
		defer w.Close()
		return w.own.Flush()
	}
	w.deal(b)
	for i := range w.piles {
		p := &w.piles[i]
		height := max(p.Len(), len(p.text)/64)
		if height >= pileRows {
			if err := w.addPile(i, height >= patience*pileRows); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *Worker) deal(b *Batch) {
	shards := uint64(len(w.rows))
	for i := range w.rows {
		w.rows[i] = w.rows[i][:0]
	}
	for row, key := range b.Digits {
		rows := &w.rows[hashDigits(uint64(key), w.shared.seed)>>32*shards>>32]
		*rows = append(*rows, int32(row))
	}
	for row, key := range b.Texts {
		rows := &w.rows[maphash.Bytes(w.shared.textSeed, key)>>32*shards>>32]
		*rows = append(*rows, int32(row))
	}
	for i, rows := range w.rows {
		w.piles[i].add(b, rows)
	}
}

func (p *pile) add(b *Batch, rows []int32) {
	top := p.Len()
	p.Resize(top+len(rows), len(b.Values), b.Texts != nil)
	for i, column := range b.Values {
		pick(p.Values[i][top:], column, rows)
	}
	if b.Texts == nil {
		pick(p.Digits[top:], b.Digits, rows)
		return
	}
	for i, row := range rows {
		p.text = append(p.text, b.Texts[row]...)
		p.Texts[top+i] = p.text[len(p.text)-len(b.Texts[row]):]
	}
}

func pick[T any](to, from []T, rows []int32) {
	to = to[:len(rows)]
	for i, row := range rows {
		to[i] = from[row]
	}
}

func (w *Worker) addPile(i int, wait bool) error {
	s, p := &w.shared.shards[i], &w.piles[i]
	if wait {
		s.Lock()
	} else if !s.TryLock() {
		return nil
	}
	defer s.Unlock()
	err := s.Add(&p.Batch)
	p.Digits, p.Texts, p.text = p.Digits[:0], p.Texts[:0], p.text[:0]
	return err
}

// Flush hands on all that the Worker holds.
func (w *Worker) Flush() (err error) {
	if w.own != nil {
		return w.own.Flush()
	}
	for i := 0; i < len(w.piles) && err == nil; i++ {
		err = w.addPile(i, true)
	}
	return err
}

// Close frees the Worker's own table, without flushing.
func (w *Worker) Close() {
	if w.own != nil {
		w.own.Close()
		w.own = nil
	}
}
