package route

import (
	"fmt"

	"keyroute/internal/text/fastbytes"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// Stripper takes the routes off blocks.
type Stripper struct {
	index  lines.Index
	buffer []byte
}

// Strip returns a block that lasts until the next call.
func (s *Stripper) Strip(block []byte) ([]byte, error) {
	stripped := s.buffer[:0]
	for len(block) > 0 {
		block = s.index.Take(block, '\n')
		start := int32(0)
		for _, lineFeed := range s.index.Marks[1:] {
			line := s.index.Text[start : lineFeed+1]
			if !Starts(line[:len(line)-1]) {
				return nil, fmt.Errorf("the line %s does not start with a route: unroute reads what route wrote", quote.Excerpt(line[:len(line)-1]))
			}
			stripped = fastbytes.Append(stripped, line[Length:])
			start = lineFeed + 1
		}
	}
	s.buffer = stripped
	return stripped, nil
}
