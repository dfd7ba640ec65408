package shuffle

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"math/bits"
	"sort"
	"sync"
	"sync/atomic"

	"keyroute/internal/offheap"
	"keyroute/internal/text/short"
)

// A merge is a tree of losers: replacing the smallest record replays one match
// per level. Matches are coin tosses, so they are played without branches, on two
// words that stand for a segment's current record:
//
//	the first 14 bytes of its key | the key's length, up to 15 | the segment's number
//
// Only long keys that tie on those bytes are compared in full. The segments' current
// keys are close to each other, so if such ties are common, as among URLs, the bytes
// are taken from after whatever all of those keys share.
type player struct{ high, low uint64 }

const (
	playerBytes = 14
	longKey     = playerBytes + 1
	maxFanIn    = 255
)

var exhausted = player{^uint64(0), ^uint64(0)}

// Merge reads the records of a Slice in order.
type Merge struct {
	ctx      context.Context
	progress *atomic.Int64
	slice    Slice
	cursors  []cursor
	losers   []player
	shared   []byte // starts every current key
	ties     int    // since shared was found
	winner   *cursor
	err      error
}

// cursor reads one segment.
type cursor struct {
	record    []byte
	keyLength int
	rest      []byte
	blocks    segment
	buffer    *[]byte
	number    int
	done      bool
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Read is Shuffle.Read for a slice.
func (s Slice) Read(ctx context.Context, progress *atomic.Int64, use func(*Merge) error) error {
	m := &Merge{ctx: ctx, progress: progress, slice: s, cursors: make([]cursor, len(s.segments)), losers: make([]player, len(s.segments))}
	for i, blocks := range s.segments {
		before := func(bound string) int { // the last block that starts below bound
			return sort.Search(len(blocks)-1, func(i int) bool { return blocks[i+1].first >= bound })
		}
		if s.to != "" {
			blocks = blocks[:before(s.to)+1]
		}
		m.cursors[i] = cursor{blocks: blocks[before(s.from):], buffer: buffers.Get().(*[]byte), number: i}
	}
	err := use(m)
	for i := range m.cursors {
		if buffer := m.cursors[i].buffer; cap(*buffer) <= 2*blockSize {
			buffers.Put(buffer)
		}
	}
	return cmp.Or(m.err, err)
}

// Empty reports whether the merge's partition has no records.
func (m *Merge) Empty() bool { return len(m.cursors) == 0 }

// Record returns the current record and the length of its key. It lasts until the next call to Next.
func (m *Merge) Record() (record []byte, keyLength int) { return m.winner.record, m.winner.keyLength }

// Err returns what stopped the merge early, if anything.
func (m *Merge) Err() error { return m.err }

// Next moves to the next record, and reports whether there is one.
func (m *Merge) Next() bool {
	var best player
	switch {
	case m.winner != nil:
		m.advance(m.winner)
		switch {
		case m.ties > 64*len(m.cursors) && !m.winner.done:
			m.shared = append(m.shared[:0], m.winner.key()[:max(m.winner.keyLength-playerBytes, 0)]...)
			best = m.restart()
		case len(m.shared) > 0 && !m.winner.done && !bytes.HasPrefix(m.winner.key(), m.shared):
			best = m.restart()
		default:
			best = m.replay(m.winner.number, m.playerOf(m.winner))
		}
	case m.Empty():
		return false
	default:
		for i := range m.cursors {
			c := &m.cursors[i]
			for m.advance(c); !c.done && string(c.key()) < m.slice.from; {
				m.advance(c)
			}
		}
		best = m.restart()
	}
	if best == exhausted || m.err != nil {
		return false
	}
	m.winner = &m.cursors[byte(best.low)]
	return true
}

// restart cuts shared down to what starts every current key, and plays every match again.
func (m *Merge) restart() player {
	for i := range m.cursors {
		if c := &m.cursors[i]; !c.done {
			m.shared = m.shared[:short.CommonPrefix(m.shared, c.key())]
		}
	}
	best := m.playAll(1)
	m.ties = 0
	return best
}

// playAll fills the subtree at node, and returns its winner. Segment i is leaf len(cursors)+i.
func (m *Merge) playAll(node int) player {
	if node >= len(m.cursors) {
		return m.playerOf(&m.cursors[node-len(m.cursors)])
	}
	a, b := m.playAll(2*node), m.playAll(2*node+1)
	if m.beats(b, a) != 0 {
		a, b = b, a
	}
	m.losers[node] = b
	return a
}

func (m *Merge) replay(segment int, best player) player {
	losers := m.losers
	for node := (len(losers) + segment) / 2; node > 0; node /= 2 {
		other := losers[node]
		swap := -other.before(best)
		if other.tiesLong(best) {
			swap = -m.beats(other, best)
		}
		high, low := (other.high^best.high)&swap, (other.low^best.low)&swap
		losers[node] = player{other.high ^ high, other.low ^ low}
		best = player{best.high ^ high, best.low ^ low}
	}
	return best
}

// before returns 1 if p's words are smaller than q's, else 0.
func (p player) before(q player) uint64 {
	_, borrow := bits.Sub64(p.low, q.low, 0)
	_, borrow = bits.Sub64(p.high, q.high, borrow)
	return borrow
}

func (p player) tiesLong(q player) bool {
	return (p.high^q.high)|(p.low^q.low)>>8|uint64(byte(p.low>>8)^longKey) == 0
}

// beats returns 1 if p's record comes before q's, else 0.
func (m *Merge) beats(p, q player) uint64 {
	if p.tiesLong(q) {
		m.ties++
		if order := bytes.Compare(m.cursors[byte(p.low)].key(), m.cursors[byte(q.low)].key()); order != 0 {
			return uint64(order) >> 63
		}
	}
	return p.before(q)
}

func (c *cursor) key() []byte { return c.record[:c.keyLength] }

func (m *Merge) advance(c *cursor) {
	if c.done = len(c.rest) == 0 && !m.load(c); !c.done {
		c.record, c.keyLength, c.rest = cutRecord(c.rest)
		// The processor follows only a few streams by itself.
		if len(m.cursors) > 8 && len(c.rest) > 256 {
			offheap.Prefetch(c.rest, []uint32{64}, 64)
		}
		c.done = len(c.blocks) == 0 && m.slice.to != "" && string(c.key()) >= m.slice.to
	}
}

func (m *Merge) playerOf(c *cursor) player {
	if c.done {
		return exhausted
	}
	key := c.key()[len(m.shared):]
	if cap(key) < 16 {
		key = append(make([]byte, 0, 16), key...)
	}
	keep, text := &keyMasks[min(len(key), longKey)], key[:16]
	return player{
		binary.BigEndian.Uint64(text) & keep.high,
		binary.BigEndian.Uint64(text[8:])&keep.low | uint64(min(len(key), longKey))<<8 | uint64(c.number),
	}
}

// keyMasks[n] keeps the bytes that a player holds of a key of length n.
var keyMasks = func() (masks [longKey + 1]player) {
	for length := range masks {
		n := min(length, playerBytes)
		masks[length] = player{^(^uint64(0) >> (8 * n)), ^(^uint64(0) >> (8 * max(n-8, 0)))}
	}
	return masks
}()

func (m *Merge) load(c *cursor) bool {
	if m.err == nil && m.ctx.Err() != nil {
		m.err = context.Cause(m.ctx)
	}
	if len(c.blocks) == 0 || m.err != nil {
		return false
	}
	c.rest, m.err = m.slice.store.get(c.blocks[0].block, c.buffer)
	if c.blocks = c.blocks[1:]; m.progress != nil {
		m.progress.Add(int64(len(c.rest)))
	}
	return m.err == nil
}
