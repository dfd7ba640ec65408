package routing

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"

	"keyroute/internal/engine/output"
	"keyroute/internal/text/quote"
)

// A row is this wide without its bars, given a short group name.
const rowWidth = 40

func (s *stats) draw(stdout io.Writer, width int) error {
	var total, mostBytes int64
	fullest := 0
	for p, load := range s.loads {
		total += load.lines
		mostBytes = max(mostBytes, load.bytes)
		if load.lines > s.loads[fullest].lines {
			fullest = p
		}
	}
	mostLines := s.loads[fullest].lines
	barWidth := min(max((width-rowWidth)*2/3, 2), 20)

	out := bufio.NewWriter(stdout)
	fmt.Fprintf(out, "%-10s %11s %*s %7s\n", "partition", "lines", barWidth, "", "bytes")
	for p, load := range s.loads {
		row := fmt.Sprintf("%s %11s %s %7s %s %s", output.PartName(p),
			humanize.Comma(load.lines), bar(load.lines, mostLines, barWidth),
			humanize.Bytes(uint64(load.bytes)), bar(load.bytes, mostBytes, barWidth/2), s.groupName(p))
		fmt.Fprintln(out, strings.TrimRight(row, " "))
	}
	fmt.Fprintf(out, "\n%s lines, %s keys\n", humanize.Comma(total), humanize.Comma(s.keys))
	if total > 0 {
		skew := float64(mostLines) * float64(s.Partitions) / float64(total)
		fmt.Fprintf(out, "skew %.2f: lines in %s over the mean\n\nheaviest keys\n", skew, output.PartName(fullest))
	}
	for _, heavy := range s.heaviest {
		fmt.Fprintf(out, "%s %11s %5.1f%%  %.100s\n", output.PartName(s.PartitionOf(heavy.key)),
			humanize.Comma(int64(heavy.lines)), 100*float64(heavy.lines)/float64(total), quote.Line(string(heavy.key)))
	}
	return out.Flush()
}

func (r *Router) groupName(p int) string {
	if r.Rules == nil || p >= len(r.Rules.Groups) || r.Partitions < len(r.Rules.Groups) {
		return ""
	}
	return quote.Line(r.Rules.Groups[p].Name)
}

// bar rounds up, so that only zero is drawn empty.
func bar(n, most int64, width int) string {
	most = max(most, 1)
	filled := int((n*int64(width) + most - 1) / most)
	return strings.Repeat("█", filled) + strings.Repeat(" ", width-filled)
}
