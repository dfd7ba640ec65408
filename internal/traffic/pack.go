package traffic

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"keyroute/internal/engine/tally"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/hadoop/route"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/fastbytes"
)

// Hadoop spends its time on each record, whatever its size. So a packed line holds the
// sums of many keys, and Hadoop sorts thousands of records where it would sort millions:
//
//	[route field ⇥] range ⇥ *2~@packed ⇥ key ⇥ up ⇥ down ⇥ key ⇥ up ⇥ down … [⇥ tag]
//
// A range is the first bytes that its keys share, so ranges sort as their keys do.
// The number after the star is how many sums each key has.
const (
	packMark = '*'
	// packSignature follows that number, so that other tools can tell the line from a user's own.
	packSignature = "~@packed"

	// A range of five digits has at most a million mobile numbers, which reducer sorts in memory.
	phoneRangeBytes = 5
	textRangeBytes  = 3

	// maxPackedBytes ends a line. It is well within a buffer, and within lines.MaxCells.
	maxPackedBytes = 32 << 10
)

var errCannotPack = errors.New("--pack cannot tell where this job's partitioner sends a key: drop --pack, or give mapper --rules")

// packer is the tally.Sink that writes packed lines.
type packer struct {
	*mapWriter
	textKeys bool

	// The range that is being written.
	partition int
	prefix    []byte
	head      []byte // what each of its lines starts with

	lineStart  int // in pending
	lineIsOpen bool
}

// Add writes rows that are in key order.
func (p *packer) Add(partition int, rows *tally.Batch) error {
	rangeBytes := phoneRangeBytes
	if p.textKeys {
		rangeBytes = textRangeBytes
	}
	var digits [16]byte
	for row := range rows.Len() {
		key := rows.Key(row, &digits)
		prefix := key[:min(len(key), rangeBytes)]
		isNewRange := p.head == nil || partition != p.partition || string(prefix) != string(p.prefix)
		if isNewRange || len(p.pending)-p.lineStart+len(key) > maxPackedBytes {
			if err := p.endLine(); err != nil {
				return err
			}
		}
		if isNewRange {
			if err := p.startRange(partition, prefix, len(rows.Values)); err != nil {
				return err
			}
		}
		if !p.lineIsOpen {
			p.lineStart, p.lineIsOpen = len(p.pending), true
			p.pending = append(p.pending, p.head...)
		}
		rows.Row(row, p.sums)
		p.pending = decimal.AppendCells(fastbytes.Append(append(p.pending, '\t'), key), p.sums)
	}
	return nil
}

// Flush ends the last line and writes it.
func (p *packer) Flush() error {
	if err := p.endLine(); err != nil {
		return err
	}
	return p.mapWriter.Flush()
}

func (p *packer) endLine() error {
	if !p.lineIsOpen {
		return nil
	}
	p.lineIsOpen = false
	return p.update(append(append(p.pending, p.tag...), '\n'))
}

func (p *packer) startRange(partition int, prefix []byte, width int) (err error) {
	p.partition = partition
	p.prefix = append(p.prefix[:0], prefix...)
	p.head = p.head[:0]
	if p.fields != nil {
		p.head = append(p.head, p.fields[partition]...)
	}
	if p.textKeys { // Hadoop and sort disagree on control bytes, and the prefix may end inside a character
		p.head = hex.AppendEncode(p.head, prefix)
	} else {
		p.head = append(p.head, prefix...)
	}
	mark := fmt.Appendf(nil, "\t%c%d%s", packMark, width, packSignature)
	if p.hashed != nil {
		if p.head, err = p.steer(p.head, mark, p.hashed); err != nil {
			return err
		}
	}
	p.head = append(p.head, mark...)
	return nil
}

// steer appends to a range some letters by which the job's partitioner sends it where its keys go.
// Hadoop's hashes are in base 31, so four last letters add their own value to the hash, as in a
// route field. That fails if the hash wraps around, and then a letter before them is changed.
func (p *packer) steer(keyRange, mark []byte, scheme *partition.Scheme) ([]byte, error) {
	landsAt := func(field []byte) int {
		line := slices.Concat(field, mark)
		return p.partitionOf(line[:scheme.Cut.KeyLength(line)])
	}
	for attempt := byte('A'); attempt <= 'Z'; attempt++ {
		field := fmt.Appendf(keyRange, " %cAAAA", attempt) // the space sorts below a longer range
		route.Steer(field, landsAt(field), p.partition, scheme.Reducers)
		if landsAt(field) == p.partition {
			return field, nil
		}
	}
	return nil, errCannotPack
}
