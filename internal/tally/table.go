// Package tally sums values by key in bounded memory.
//
// The table is open-addressed, and a slot is a tag followed by the sums, so a row
// costs one cache miss. A key of digits is its own tag. A text key's tag is half a
// hash and the key's place in an arena. Rows come in batches, whose slots are
// touched first so that the misses overlap. Hashes are seeded afresh for each
// table, so no input can be built to collide.
package tally

import (
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"

	"keyroute/internal/mem"
	"keyroute/internal/partition"
	"keyroute/internal/radix"
	"keyroute/internal/safe"
)

// Batch is some rows: their keys, in Digits or in Texts, and their values, row
// after row. No value is negative.
type Batch struct {
	Digits []Digits
	Texts  [][]byte
	Values []uint64
}

// Sink takes what a table holds each time that it is flushed, ordered by partition and then key.
type Sink interface {
	Add(partition int, key []byte, sums []uint64) error
	Flush() error
}

// OverflowError names the key whose sum passed the largest signed 64-bit number.
type OverflowError string

func (e OverflowError) Error() string {
	return fmt.Sprintf("overflow: the sum for key %s does not fit in 64 bits; are the value columns the right ones?", safe.Quote([]byte(e)))
}

// Table sums rows, and flushes itself to its sink when it is full.
type Table struct {
	stride      int // words in a slot
	memory      int
	partitionOf partition.Func
	sink        Sink

	slots      []uint64
	size, used int // in slots
	arena      []byte
	arenaUsed  int
	seed       uint64
	textSeed   maphash.Seed
	hashes     []uint64 // of the current batch
	touched    uint64   // keeps loads that only warm the cache from being optimized away
}

const (
	// In the arena, a text key follows its length and room for its slot's number.
	textHeader = 8
	maxArena   = 1 << 31

	// While a table fits the L2 cache, a second probe costs more than the room to avoid it.
	cachedBytes = 1 << 20
)

// New returns a table for rows of width values, which stays within memory bytes
// unless a single batch needs more.
func New(width, memory int, partitionOf partition.Func, sink Sink) *Table {
	return &Table{
		stride: 1 + width, memory: min(memory, maxArena), partitionOf: partitionOf, sink: sink,
		seed: rand.Uint64(), textSeed: maphash.MakeSeed(),
	}
}

// Close frees the table's memory, without flushing.
func (t *Table) Close() {
	mem.Free(t.slots)
	mem.Free(t.arena)
	t.slots, t.arena = nil, nil
}

// Add sums a batch into the table.
func (t *Table) Add(b *Batch) error {
	textBytes := 0
	for _, key := range b.Texts {
		textBytes += textHeader + len(key)
	}
	if err := t.makeRoom(len(b.Digits)+len(b.Texts), textBytes); err != nil {
		return err
	}
	if len(b.Texts) > 0 {
		return t.addTexts(b.Texts, b.Values)
	}
	return t.addDigits(b.Digits, b.Values)
}

func (t *Table) hash(key Digits) uint64 {
	high, low := bits.Mul64(uint64(key)^t.seed, 0x9e3779b97f4a7c15)
	return (high ^ low) * 0xd6e8feb86659fd93
}

// home returns the first word of a hash's first slot. It rises with the hash,
// so growing the table copies it in order.
func (t *Table) home(hash uint64) int {
	return int(hash>>32*uint64(t.size)>>32) * t.stride
}

func (t *Table) next(at int) int {
	if at += t.stride; at == len(t.slots) {
		return 0
	}
	return at
}

func (t *Table) addDigits(keys []Digits, values []uint64) error {
	slots, stride := t.slots, t.stride
	homes := slices.Grow(t.hashes[:0], len(keys))[:len(keys)]
	t.hashes = homes
	var touched uint64
	for i, key := range keys {
		homes[i] = uint64(t.home(t.hash(key)))
		touched += slots[homes[i]]
	}
	t.touched += touched
	for i, key := range keys {
		at := int(homes[i])
		for slots[at] != uint64(key) {
			if slots[at] == 0 {
				slots[at] = uint64(key)
				t.used++
				break
			}
			at = t.next(at)
		}
		if !AddTo(slots[at+1:at+stride], values[i*(stride-1):]) {
			return OverflowError(key.Text(new([16]byte)))
		}
	}
	return nil
}

func (t *Table) addTexts(keys [][]byte, values []uint64) error {
	slots, stride := t.slots, t.stride
	t.hashes = t.hashes[:0]
	for _, key := range keys {
		t.hashes = append(t.hashes, maphash.Bytes(t.textSeed, key)>>32<<32|1<<32)
	}
	var touched uint64
	for _, hash := range t.hashes {
		touched += uint64(t.arena[uint32(slots[t.home(hash)])])
	}
	t.touched += touched
	for i, key := range keys {
		hash := t.hashes[i]
		at := t.home(hash)
		for slots[at]>>32 != hash>>32 || string(t.text(slots[at])) != string(key) {
			if slots[at] == 0 {
				binary.LittleEndian.PutUint32(t.arena[t.arenaUsed:], uint32(len(key)))
				slots[at] = hash | uint64(t.arenaUsed)
				t.arenaUsed += textHeader + copy(t.arena[t.arenaUsed+textHeader:], key)
				t.used++
				break
			}
			at = t.next(at)
		}
		if !AddTo(slots[at+1:at+stride], values[i*(stride-1):]) {
			return OverflowError(key)
		}
	}
	return nil
}

func (t *Table) text(tag uint64) []byte {
	entry := t.arena[uint32(tag):]
	return entry[textHeader:][:binary.LittleEndian.Uint32(entry)]
}

// AddTo adds values to sums, and reports whether each still fits a signed 64-bit number.
func AddTo(sums, values []uint64) bool {
	var all uint64
	for i := range sums {
		sums[i] += values[i]
		all |= sums[i]
	}
	return all>>63 == 0
}

// makeRoom grows or flushes the table until it can take so many new keys.
func (t *Table) makeRoom(keys, textBytes int) error {
	const fullPercent = 70
	slotBytes := 8 * t.stride
	fits := func() bool { return 100*(t.used+keys) < fullPercent*t.size }
	cost := t.size*slotBytes + (t.used+keys)*radix.EntryCost + t.arenaUsed + textBytes
	keyBytes := radix.EntryCost + (t.arenaUsed+textBytes)/max(t.used+keys, 1)
	bigger := min(max(2*t.size, 2*(t.used+keys)), t.memory/(slotBytes+keyBytes*fullPercent/100))
	crowded := 2*(t.used+keys) > t.size || 4*(t.used+keys) > t.size && bigger*slotBytes <= cachedBytes
	if crowded && bigger > t.size+t.size/4 && cost <= t.memory {
		if err := t.resize(bigger); err != nil {
			return err
		}
	}
	if !fits() || cost > t.memory {
		if err := t.Flush(); err != nil {
			return err
		}
	}
	if !fits() {
		if err := t.resize(2*keys + 64); err != nil {
			return err
		}
	}
	if textBytes > 0 && t.arenaUsed+textBytes+8 > len(t.arena) {
		mem.Free(t.arena) // it is empty, or cost would have passed memory
		var err error
		t.arena, err = mem.Alloc[byte](max(t.memory, textBytes) + 8)
		return err
	}
	return nil
}

func (t *Table) resize(size int) error {
	slots, err := mem.Alloc[uint64](size * t.stride)
	if err != nil {
		return err
	}
	old := t.slots
	defer mem.Free(old)
	t.slots, t.size = slots, size
	for from := 0; from < len(old); from += t.stride {
		hash := old[from]
		if hash == 0 {
			continue
		}
		if t.arena == nil {
			hash = t.hash(Digits(hash))
		}
		at := t.home(hash)
		for slots[at] != 0 {
			at = t.next(at)
		}
		for i, word := range old[from : from+t.stride] {
			slots[at+i] = word
		}
	}
	return nil
}
