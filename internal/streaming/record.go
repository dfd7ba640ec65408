package streaming

import (
	"crypto/sha256"
	"encoding/binary"
	"io"
	"slices"
	"sync"

	"keyroute/internal/engine/shuffle"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/text/fastbytes"
	"keyroute/internal/text/lines"
)

// A record in the shuffle is the line that the next step will read, key first.
// If keys do not sort as bytes, the line is wrapped:
//
//	sort key | line | length of the line's key (4 bytes)

func (r *run) wrapsRecords() bool { return r.job.Order != nil || r.TieBreak != nil || r.offsetKeys() }

// offsetKeys reports whether the shuffle's keys are byte offsets, which sort and hash as numbers.
func (r *run) offsetKeys() bool { return r.job.Mapper == nil && r.job.KeySeparator == "" }

// collector is a writer of blocks of lines, which turns each line into a record for the shuffle.
type collector struct {
	task        *task
	cutter      lines.Cutter
	separator   string // between key and value in a record
	partitionOf partition.Func
	add         func(partition int, record []byte, keyLength int) error

	sameSeparator, wraps bool

	records         int64
	joined, wrapped []byte // buffers for one record
}

func (t *task) newCollector(cut lines.KeyCut, separator string, partitionOf partition.Func, add func(int, []byte, int) error) *collector {
	return &collector{
		task: t, cutter: lines.Cutter{KeyCut: cut}, separator: separator, partitionOf: partitionOf, add: add,
		sameSeparator: separator == cut.Separator, wraps: t.run.wrapsRecords(),
	}
}

func (c *collector) Write(block []byte) (int, error) {
	for text := block; len(text) > 0; {
		pairs, rest := c.cutter.Take(text)
		for _, pair := range pairs {
			if err := c.addLine(text[pair.Start:pair.End], int(pair.Key)); err != nil {
				return 0, err
			}
		}
		text = rest
	}
	return len(block), nil
}

// addLine adds one line, with its LF.
func (c *collector) addLine(line []byte, keyLength int) error {
	record, key := line, line[:keyLength]
	if !c.sameSeparator || keyLength+1 == len(line) {
		record = c.join(line, keyLength)
	}
	if c.wraps {
		record, keyLength = c.wrap(record, key)
	}
	c.records++
	return c.add(c.partitionOf(key), record, keyLength)
}

// join returns line with the record's separator after its key. An empty separator leaves the value out.
func (c *collector) join(line []byte, keyLength int) []byte {
	if c.separator == "" {
		c.joined = append(append(c.joined[:0], line[:keyLength]...), '\n')
		return c.joined
	}
	joined := slices.Grow(c.joined[:0], len(line)+len(c.separator)) // growing twice would copy a long line twice
	joined = append(joined, line[:keyLength]...)
	joined = append(joined, c.separator...)
	c.joined = append(joined, valueOf(line, keyLength, c.cutter.Separator)...)
	return c.joined
}

// wrap returns the wrapped record of the task's next line, and the length of its sort key.
func (c *collector) wrap(line, key []byte) (record []byte, sortKeyLength int) {
	r := c.task.run
	record = c.wrapped[:0]
	if r.offsetKeys() {
		record = append(record, byte(len(key))) // a shorter number is smaller
		record = append(record, key...)
	} else {
		record = r.job.Order.AppendSortKey(record, key)
	}
	if r.TieBreak != nil {
		record = binary.BigEndian.AppendUint64(record, r.TieBreak(r.splitOfTask[c.task.Number], uint64(c.records)))
	}
	sortKeyLength = len(record)
	record = fastbytes.Append(slices.Grow(record, len(line)+fastbytes.Short), line)
	c.wrapped = binary.LittleEndian.AppendUint32(record, uint32(len(key)))
	return c.wrapped, sortKeyLength
}

// recordReader reads the sorted records of a partition as lines.
type recordReader struct {
	merge    *shuffle.Merge
	wrapped  bool
	grouper  shuffle.Grouper
	records  int64
	selected selection        // what writeLines writes
	seeKey   func(key []byte) // if not nil, writeLines calls it with each distinct key

	heavy      *heavyKeys // nil unless a reducer reads the records
	groupStart int64      // how many records came before the current group
}

// selection is some of each key's values.
type selection int

const (
	allValues selection = iota
	firstValues
	laterValues
)

func (r *run) newRecordReader(merge *shuffle.Merge) *recordReader {
	reader := &recordReader{merge: merge, wrapped: r.wrapsRecords()}
	if r.taps.Keys != nil {
		reader.seeKey = r.taps.Keys()
	}
	return reader
}

// line returns the merge's current line, with its LF, and the length of its key.
func (r *recordReader) line() (line []byte, keyLength int) {
	record, keyLength := r.merge.Record()
	if !r.wrapped {
		return record, keyLength
	}
	end := len(record) - 4
	return record[keyLength:end], int(binary.LittleEndian.Uint32(record[end:]))
}

// Growing a block for each of a thousand reduce tasks would keep the garbage collector busy.
var lineBlocks = sync.Pool{New: func() any { return new([longLine + fastbytes.Short]byte) }}

// writeLines writes every line to out, in blocks.
func (r *recordReader) writeLines(out io.Writer) error {
	buffer := lineBlocks.Get().(*[longLine + fastbytes.Short]byte)
	defer lineBlocks.Put(buffer)
	block := buffer[:0]
	for r.merge.Next() {
		line, keyLength := r.line()
		groups := r.grouper.Groups
		r.count(line[:keyLength])
		if r.selected != allValues && (r.grouper.Groups > groups) != (r.selected == firstValues) {
			continue
		}
		if len(block)+len(line) > longLine && len(block) > 0 {
			if err := write(out, block); err != nil {
				return err
			}
			block = block[:0]
		}
		if len(line) < longLine {
			block = fastbytes.Append(block, line)
		} else if err := write(out, line); err != nil {
			return err
		}
	}
	if err := r.merge.Err(); err != nil || len(block) == 0 {
		return err
	}
	return write(out, block)
}

// count counts a record, and its group if the key is new.
func (r *recordReader) count(key []byte) {
	group := key
	if len(key) >= longLine {
		// The grouper keeps a copy, so it gets a hash in place of most of a long key.
		hash := sha256.Sum256(key)
		group = slices.Concat(key[:shownKeyLength], hash[:])
	}
	if !r.grouper.Same(group) {
		r.startGroup(group)
		if r.seeKey != nil {
			r.seeKey(key)
		}
	}
	r.records++
}

func (r *recordReader) startGroup(key []byte) {
	r.endGroup()
	r.grouper.Start(key)
}

func (r *recordReader) endGroup() {
	if size := r.records - r.groupStart; r.heavy != nil && size > r.heavy.ignores {
		r.heavy.add(r.grouper.Key(), size)
	}
	r.groupStart = r.records
}
