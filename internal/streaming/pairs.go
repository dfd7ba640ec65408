package streaming

import (
	"encoding/binary"

	"keyroute/internal/engine/shuffle"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/short"
)

// joiner cuts lines into key and value, and joins those with another separator.
type joiner struct {
	lines.Cutter
	with   string
	joined []byte
	count  int64
}

func newJoiner(cut lines.KeyCut, with string) *joiner {
	return &joiner{Cutter: lines.Cutter{KeyCut: cut}, with: with}
}

// value returns the value of a line, with its LF.
func (j *joiner) value(line []byte, keyLength int) []byte {
	return line[min(keyLength+len(j.Separator), len(line)-1):]
}

func (j *joiner) appendJoined(dst, line []byte, keyLength int) []byte {
	return append(append(append(dst, line[:keyLength]...), j.with...), j.value(line, keyLength)...)
}

// rejoin returns source with every line joined anew.
func (j *joiner) rejoin(source blocks) blocks {
	sameSeparator := j.with == j.Separator
	return func(use func([]byte) error) error {
		return source(func(block []byte) error {
			// Most lines stay as they are, and are copied only if one in their block does not.
			j.joined = j.joined[:0]
			copied := 0
			for rest := block; len(rest) > 0; {
				offset := len(block) - len(rest)
				var pairs []lines.Pair
				pairs, rest = j.Take(rest)
				j.count += int64(len(pairs))
				for _, p := range pairs {
					if sameSeparator && p.Start+p.Key+1 < p.End {
						continue
					}
					start, end := offset+int(p.Start), offset+int(p.End)
					j.joined = j.appendJoined(append(j.joined, block[copied:start]...), block[start:end], int(p.Key))
					copied = end
				}
			}
			if copied > 0 {
				j.joined = append(j.joined, block[copied:]...)
				block = j.joined
			}
			return use(block)
		})
	}
}

// A record in the shuffle is the line that the next step will read, key first.
// If keys do not sort as bytes, it is wrapped:
//
//	sort key | line | length of the line's key (4 bytes)

func (r *run) wrapsRecords() bool { return r.Order != nil || r.tieBreak != nil || r.offsetKeys() }

func (r *run) offsetKeys() bool { return r.Mapper == nil && r.KeySeparator == "" }

// collect turns the lines of source into records, and hands them to add.
func (t *task) collect(source blocks, j *joiner, partitionOf partition.Func, add func(partition int, record []byte, keyLength int) error) error {
	sameSeparator, wrapped := j.with == j.Separator, t.wrapsRecords()
	var record []byte
	return source(func(block []byte) error {
		for len(block) > 0 {
			pairs, rest := j.Take(block)
			for i, p := range pairs {
				line, keyLength := block[p.Start:p.End], int(p.Key)
				key := line[:keyLength]
				if !sameSeparator || keyLength+1 == len(line) {
					j.joined = j.appendJoined(j.joined[:0], line, keyLength)
					line = j.joined
				}
				if wrapped {
					record = t.appendSortKey(record[:0], key, uint64(j.count)+uint64(i))
					keyLength = len(record)
					record = binary.LittleEndian.AppendUint32(append(record, line...), uint32(len(key)))
					line = record
				}
				if err := add(partitionOf(key), line, keyLength); err != nil {
					return err
				}
			}
			block, j.count = rest, j.count+int64(len(pairs))
		}
		return nil
	})
}

func (t *task) appendSortKey(dst, key []byte, record uint64) []byte {
	if t.offsetKeys() {
		dst = append(append(dst, byte(len(key))), key...)
	} else {
		dst = t.Order.AppendSortKey(dst, key)
	}
	if t.tieBreak != nil {
		dst = binary.BigEndian.AppendUint64(dst, t.tieBreak(t.tasks[t.number], record))
	}
	return dst
}

// pairReader reads the records of a merge as lines.
type pairReader struct {
	*shuffle.Merge
	wrapped         bool
	records, groups int64
}

func (r *run) newPairReader(in *shuffle.Merge) *pairReader {
	return &pairReader{Merge: in, wrapped: r.wrapsRecords()}
}

// line returns the current line, with its LF, and the length of its key.
func (p *pairReader) line() (line []byte, keyLength int) {
	record, keyLength := p.Record()
	if !p.wrapped {
		return record, keyLength
	}
	end := len(record) - 4
	return record[keyLength:end], int(binary.LittleEndian.Uint32(record[end:]))
}

// blocks yields all the lines.
func (p *pairReader) blocks(use func([]byte) error) error {
	const blockSize = 128 << 10
	var block, previous, last []byte
	for p.Next() {
		line, keyLength := p.line()
		if p.records++; !short.Equal(line[:keyLength], previous) || p.records == 1 {
			p.groups++
		}
		block = short.Append(block, line)
		previous = block[len(block)-len(line):][:keyLength]
		if len(block) >= blockSize {
			last = append(last[:0], previous...)
			if err := use(block); err != nil {
				return err
			}
			block, previous = block[:0], last
		}
	}
	if err := p.Err(); err != nil || len(block) == 0 {
		return err
	}
	return use(block)
}
