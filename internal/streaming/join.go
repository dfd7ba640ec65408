package streaming

import (
	"io"

	"keyroute/internal/text/lines"
)

// Between any two steps, Streaming cuts a line into key and value and joins them
// again. The separator may change, and a line that had none gains one.

// longLine is the length from which a line is passed on where it lies, and is not copied into a block.
const longLine = 128 << 10

// valueOf returns the value of a line, with its LF.
func valueOf(line []byte, keyLength int, separator string) []byte {
	return line[min(keyLength+len(separator), len(line)-1):]
}

// joiner is a writer of blocks of lines, which joins each line's key and value with a new separator.
// A long line goes out in several writes.
type joiner struct {
	out       io.Writer
	cutter    lines.Cutter
	separator string
	buffer    []byte
	records   int64
	err       error // the first from out
}

func newJoiner(out io.Writer, cut lines.KeyCut, separator string) *joiner {
	return &joiner{out: out, cutter: lines.Cutter{KeyCut: cut}, separator: separator}
}

func (j *joiner) Write(block []byte) (int, error) {
	sameSeparator := j.separator == j.cutter.Separator
	changed := false
	done := 0 // block[:done] is written or buffered
	for rest := block; len(rest) > 0; {
		offset := len(block) - len(rest)
		var pairs []lines.Pair
		pairs, rest = j.cutter.Take(rest)
		j.records += int64(len(pairs))
		for _, pair := range pairs {
			if sameSeparator && pair.Start+pair.Key+1 < pair.End {
				continue // the line stays as it is
			}
			start, end := offset+int(pair.Start), offset+int(pair.End)
			changed = true
			j.add(block[done : start+int(pair.Key)])
			j.buffer = append(j.buffer, j.separator...)
			done = end - len(valueOf(block[start:end], int(pair.Key), j.cutter.Separator))
		}
	}
	if !changed {
		return j.out.Write(block)
	}
	j.add(block[done:])
	j.flush()
	return len(block), j.err
}

// add buffers text, unless it is so long that a copy would be a waste of memory.
func (j *joiner) add(text []byte) {
	if len(text) < longLine {
		j.buffer = append(j.buffer, text...)
		return
	}
	j.flush()
	j.write(text)
}

func (j *joiner) flush() {
	j.write(j.buffer)
	j.buffer = j.buffer[:0]
}

func (j *joiner) write(text []byte) {
	if j.err == nil {
		j.err = write(j.out, text)
	}
}
