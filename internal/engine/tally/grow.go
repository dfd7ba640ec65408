package tally

import (
	"math/bits"

	"keyroute/internal/engine/radix"
	"keyroute/internal/offheap"
)

const (
	fullPercent = 70
	trialSize   = 1 << 21 // a table grows to so many slots to see whether its keys repeat
	entryWords  = radix.EntryCost / 8
)

// words is the room that a table of size slots needs. A flush packs the used slots
// at the front, and sorts their entries in the space behind them.
func (t *Table) words(size int) int {
	return max(size*t.stride, (size*fullPercent/100+1)*(t.stride+entryWords))
}

// makeRoom grows or flushes the table until it can take so many new keys.
func (t *Table) makeRoom(keys, textBytes int) error {
	fits := func() bool { return 100*(t.used+keys) < fullPercent*t.size }
	text := t.arenaUsed + textBytes
	slotCost := 8*t.words(100)/100 + text/max(t.used+keys, 1)*fullPercent/100
	bigger := min(1<<bits.Len(uint(max(t.size, 2*keys))), t.memory/slotCost)
	// While the table is small, a second probe costs more than the room to avoid it.
	crowded := 100*(t.used+keys) > 60*t.size || 4*(t.used+keys) > t.size && t.size < 1<<15
	// Where keys hardly repeat, a large table is only slower to fill and to sort.
	repeats := 5*t.used < 4*t.rows
	if crowded && (repeats || bigger <= t.trialSize) && bigger > t.size+t.size/4 && 8*t.stride*(t.size+bigger)+text <= t.memory {
		if err := t.resize(bigger); err != nil {
			return err
		}
	}
	if !fits() || 8*max(len(t.slots), (t.used+keys)*(t.stride+entryWords))+text > t.memory {
		t.wasFull = t.wasFull || t.used > 0
		if err := t.Flush(); err != nil {
			return err
		}
		if t.arena != nil { // the next keys may divide the memory differently between slots and arena
			t.Close()
			t.size = 0
		}
	}
	if !fits() {
		if err := t.resize(2*keys + 64); err != nil {
			return err
		}
	}
	if textBytes > 0 && t.arenaUsed+textBytes+offheap.Padding > len(t.arena) {
		offheap.Free(t.arena) // it is empty, or the table would have been flushed
		var err error
		t.arena, err = offheap.Alloc[byte](max(t.memory, textBytes) + offheap.Padding)
		return err
	}
	return nil
}

// pack moves the used slots to the front and returns them. The table is then no longer one.
func (t *Table) pack() []uint64 {
	slots, stride, to := t.slots, t.stride, 0
	for from := 0; from < len(slots); from += stride {
		// Whether a slot is used is a coin toss, so every one is copied.
		isUsed := int(nonzero(slots[from]))
		for i := range stride {
			slots[to+i] = slots[from+i]
		}
		to += stride & -isUsed
	}
	return slots[:to]
}

func (t *Table) resize(size int) error {
	slots, err := offheap.Alloc[uint64](t.words(size))
	if err != nil {
		return err
	}
	old := t.pack()
	defer offheap.Free(old)
	t.slots, t.size = slots[:size*t.stride], size
	for at := 0; at < len(t.slots); at += 512 {
		slots[at] = 0 // a page that is read before it is written faults twice
	}
	for from := 0; from < len(old); from += t.stride {
		hash := old[from]
		if t.arena == nil {
			hash = hashDigits(hash, t.seed)
		}
		at := t.home(hash)
		for slots[at] != 0 {
			at = t.after(at)
		}
		for i, word := range old[from : from+t.stride] {
			slots[int(at)+i] = word
		}
	}
	return nil
}
