package streaming

import (
	"io"

	"keyroute/internal/text/lines"
)

// Between any two steps, Streaming cuts a line into key and value and joins them
// again. The separator may change, and a line that had none gains one.

// valueOf returns the value of a line, with its LF.
func valueOf(line []byte, keyLength int, separator string) []byte {
	return line[min(keyLength+len(separator), len(line)-1):]
}

// joiner is a writer of blocks of lines, which joins each line's key and value with a new separator.
type joiner struct {
	out       io.Writer
	cutter    lines.Cutter
	separator string
	buffer    []byte
	records   int64
}

func newJoiner(out io.Writer, cut lines.KeyCut, separator string) *joiner {
	return &joiner{out: out, cutter: lines.Cutter{KeyCut: cut}, separator: separator}
}

func (j *joiner) Write(block []byte) (int, error) {
	sameSeparator := j.separator == j.cutter.Separator
	j.buffer = j.buffer[:0]
	copied := 0 // block[:copied] is in the buffer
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
			j.buffer = append(j.buffer, block[copied:start+int(pair.Key)]...)
			j.buffer = append(j.buffer, j.separator...)
			j.buffer = append(j.buffer, valueOf(block[start:end], int(pair.Key), j.cutter.Separator)...)
			copied = end
		}
	}
	if copied == 0 {
		return j.out.Write(block)
	}
	j.buffer = append(j.buffer, block[copied:]...)
	return len(block), write(j.out, j.buffer)
}
