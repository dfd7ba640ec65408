package wrap

import (
	"fmt"
	"io"

	"keyroute/internal/routing/route"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
	"keyroute/internal/text/short"
)

// Unroute writes the lines of in to out, each without its route.
func Unroute(out io.Writer, in io.Reader) error {
	return filter(out, in, new(stripper).strip)
}

// stripper takes the routes off blocks.
type stripper struct {
	index  lines.Index
	buffer []byte
}

// strip returns a block that lasts until the next call.
func (s *stripper) strip(block []byte) ([]byte, error) {
	stripped := s.buffer[:0]
	for len(block) > 0 {
		block = s.index.Take(block, '\n')
		start := int32(0)
		for _, lineFeed := range s.index.Marks[1:] {
			line := s.index.Text[start : lineFeed+1]
			if !route.Starts(line[:len(line)-1]) {
				return nil, fmt.Errorf("the line %s does not start with a route: unroute reads what route wrote", quote.Excerpt(line[:len(line)-1]))
			}
			stripped = short.Append(stripped, line[route.Length:])
			start = lineFeed + 1
		}
	}
	s.buffer = stripped
	return stripped, nil
}
