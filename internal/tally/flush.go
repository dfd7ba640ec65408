package tally

import (
	"encoding/binary"
	"slices"

	"keyroute/internal/mem"
	"keyroute/internal/radix"
)

// Flush hands every key to the sink, in order, and empties the table.
func (t *Table) Flush() error {
	if t.used == 0 {
		return nil
	}
	room, err := mem.Alloc[radix.Entry](2*t.used + 1)
	if err != nil {
		return err
	}
	defer mem.Free(room)
	entries := t.entries(room)
	scratch := room[len(entries):]
	radix.Sort(entries, scratch)
	for partition, group := range radix.Groups(entries) {
		if t.arena == nil {
			err = t.flushDigits(int(partition), group, scratch)
		} else {
			err = t.flushTexts(int(partition), group, scratch)
		}
		if err != nil {
			return err
		}
	}
	clear(t.slots)
	t.used, t.arenaUsed = 0, 0
	return t.sink.Flush()
}

// entries lists the used slots, each with its partition as its Word and its first word at At.
func (t *Table) entries(room []radix.Entry) []radix.Entry {
	n := 0
	for at := 0; at < len(t.slots); at += t.stride {
		// Whether a slot is used is a coin toss, so this loop does not branch on it.
		room[n].At = uint32(at)
		tag := t.slots[at]
		n += int((tag | -tag) >> 63)
	}
	var buffer [16]byte
	for i := range room[:n] {
		if tag := t.slots[room[i].At]; t.arena == nil {
			room[i].Word = uint64(t.partitionOf(Digits(tag).Text(&buffer)))
		} else {
			room[i].Word = uint64(t.partitionOf(t.text(tag)))
		}
	}
	return room[:n]
}

// Sorted entries point all over the table, so each stretch is touched before it is read.
const touchAhead = 128

func (t *Table) flushDigits(partition int, entries, scratch []radix.Entry) error {
	for i := range entries {
		entries[i].Word = Digits(t.slots[entries[i].At]).sortWord()
	}
	radix.Sort(entries, scratch)
	var buffer [16]byte
	for stretch := range slices.Chunk(entries, touchAhead) {
		var touched uint64
		for _, e := range stretch {
			touched += t.slots[e.At] + t.slots[int(e.At)+t.stride-1]
		}
		t.touched += touched
		for _, e := range stretch {
			slot := t.slots[e.At:][:t.stride]
			if err := t.sink.Add(partition, Digits(slot[0]).Text(&buffer), slot[1:]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Table) flushTexts(partition int, entries, scratch []radix.Entry) error {
	for i, e := range entries {
		tag := t.slots[e.At]
		binary.LittleEndian.PutUint32(t.arena[uint32(tag)+4:], e.At)
		entries[i] = radix.Entry{At: uint32(tag) + textHeader, Len: uint32(len(t.text(tag)))}
	}
	radix.SortKeys(entries, scratch, t.arena)
	slotOf := func(e radix.Entry) []uint64 { return t.slots[binary.LittleEndian.Uint32(t.arena[e.At-4:]):] }
	for stretch := range slices.Chunk(entries, touchAhead) {
		var touched uint64
		for _, e := range stretch {
			touched += slotOf(e)[1] + uint64(t.arena[e.At+e.Len])
		}
		t.touched += touched
		for _, e := range stretch {
			if err := t.sink.Add(partition, t.arena[e.At:e.At+e.Len], slotOf(e)[1:t.stride]); err != nil {
				return err
			}
		}
	}
	return nil
}
