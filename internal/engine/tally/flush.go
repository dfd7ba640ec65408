package tally

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"keyroute/internal/engine/radix"
	"keyroute/internal/offheap"
	"keyroute/internal/text/decimal"
)

// Flush hands every key to the sink, in order, and empties the table.
func (t *Table) Flush() error {
	if t.used == 0 {
		return nil
	}
	spare := t.slots[len(t.pack()):cap(t.slots)][:t.used*entryWords]
	room := unsafe.Slice((*radix.Entry)(unsafe.Pointer(&spare[0])), 2*t.used)
	entries, scratch := room[:t.used], room[t.used:]
	// Keys are routed in sorted order, in which a large table of prefixes stays in the cache.
	if t.arena == nil {
		t.sortDigits(entries, scratch)
	} else {
		t.sortTexts(entries, scratch)
	}
	radix.Sort(entries, scratch)
	for partition, group := range radix.Groups(entries) {
		for stretch := range slices.Chunk(group, 256) {
			if err := t.sink.Add(int(partition), t.gather(stretch)); err != nil {
				return err
			}
		}
	}
	clear(t.slots)
	t.used, t.rows, t.arenaUsed = 0, 0, 0
	return t.sink.Flush()
}

// sortDigits lists the packed slots in key order: each entry's At is its slot, and its Word its partition.
func (t *Table) sortDigits(entries, scratch []radix.Entry) {
	for i := range entries {
		entries[i] = radix.Entry{Word: t.slots[i*t.stride], At: uint32(i * t.stride)}
	}
	radix.Sort(entries, scratch)
	var buffer [16]byte
	for i := range entries {
		entries[i].Word = uint64(t.partitionOf(decimal.Key(entries[i].Word).Text(&buffer)))
	}
}

// sortTexts is sortDigits for text keys.
func (t *Table) sortTexts(entries, scratch []radix.Entry) {
	for i := range entries {
		binary.LittleEndian.PutUint32(t.arena[uint32(t.slots[i*t.stride])+4:], uint32(i*t.stride))
	}
	for i, at := 0, uint32(0); i < len(entries); i++ {
		entries[i] = radix.Entry{At: at + textHeader, Len: binary.LittleEndian.Uint32(t.arena[at:])}
		at += textHeader + entries[i].Len
	}
	radix.SortKeys(entries, scratch, t.arena)
	for stretch := range slices.Chunk(entries, 256) {
		t.next = resize(t.next, len(stretch))
		for i, e := range stretch {
			t.next[i] = e.At - 4
		}
		offheap.Prefetch(t.arena, t.next, 16)
		for i, e := range stretch {
			stretch[i] = radix.Entry{Word: uint64(t.partitionOf(t.arena[e.At:][:e.Len])), At: binary.LittleEndian.Uint32(t.arena[e.At-4:])}
		}
	}
}

// gather returns the slots of some entries as a batch.
func (t *Table) gather(entries []radix.Entry) *Batch {
	b := &t.flushed
	b.Resize(len(entries), t.stride-1, t.arena != nil)
	t.found, t.next = resize(t.found, len(entries)), resize(t.next, len(entries))
	slots, found := t.slots, t.found
	for row := range entries {
		found[row] = entries[row].At
	}
	t.prefetch(found)
	for i, column := range b.Values {
		for row, at := range found {
			column[row] = slots[int(at)+1+i]
		}
	}
	for row := range b.Digits {
		b.Digits[row] = decimal.Key(slots[found[row]])
	}
	if t.arena != nil {
		for row, at := range found {
			t.next[row] = uint32(slots[at])
		}
		offheap.Prefetch(t.arena, t.next, offheap.Padding)
		for row, at := range t.next {
			b.Texts[row] = t.text(uint64(at))
		}
	}
	return b
}
