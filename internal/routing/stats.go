package routing

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"keyroute/internal/engine/output"
	"keyroute/internal/text/quote"
)

const (
	// A row is this wide without its bars, given a short group name.
	rowWidth     = 40
	heaviestKeys = 10
)

type heavyKey struct {
	key   []byte
	lines uint64
}

// Stats draws the lines and bytes of each partition, within width columns if it can, and names the heaviest keys.
func (r *Router) Stats(ctx context.Context, paths []string, stdout io.Writer, width int) error {
	barWidth := min(max((width-rowWidth)*2/3, 2), 20)
	lineCounts, byteCounts := make([]int64, r.Partitions), make([]int64, r.Partitions)
	keys := newCensus()
	defer keys.close()
	var total int64
	err := r.each(ctx, paths, func(p int, key, line []byte) error {
		lineCounts[p], byteCounts[p], total = lineCounts[p]+1, byteCounts[p]+int64(len(line)), total+1
		return keys.add(key)
	})
	if err != nil {
		return err
	}
	var heaviest []heavyKey
	var distinct int64
	err = keys.each(ctx, func(key []byte, lines uint64) {
		distinct++
		at := len(heaviest)
		for at > 0 && heaviest[at-1].lines < lines {
			at--
		}
		if at < heaviestKeys {
			heaviest = slices.Insert(heaviest[:min(len(heaviest), heaviestKeys-1)], at, heavyKey{slices.Clone(key), lines})
		}
	})
	if err != nil {
		return err
	}

	out := bufio.NewWriter(stdout)
	mostLines, mostBytes := slices.Max(lineCounts), slices.Max(byteCounts)
	fmt.Fprintf(out, "%-10s %11s %*s %7s\n", "partition", "lines", barWidth, "", "bytes")
	for p := range r.Partitions {
		row := fmt.Sprintf("%s %11s %s %7s %s %s", output.PartName(p), humanize.Comma(lineCounts[p]), bar(lineCounts[p], mostLines, barWidth),
			humanize.Bytes(uint64(byteCounts[p])), bar(byteCounts[p], mostBytes, barWidth/2), r.groupName(p))
		fmt.Fprintln(out, strings.TrimRight(row, " "))
	}
	fmt.Fprintf(out, "\n%s lines, %s keys\n", humanize.Comma(total), humanize.Comma(distinct))
	if total > 0 {
		fmt.Fprintf(out, "skew %.2f: lines in %s over the mean\n\nheaviest keys\n",
			float64(mostLines)*float64(r.Partitions)/float64(total), output.PartName(slices.Index(lineCounts, mostLines)))
	}
	for _, h := range heaviest {
		fmt.Fprintf(out, "%s %11s %5.1f%%  %.100s\n", output.PartName(r.PartitionOf(h.key)), humanize.Comma(int64(h.lines)), 100*float64(h.lines)/float64(total), quote.Line(string(h.key)))
	}
	return out.Flush()
}

func (r *Router) groupName(p int) string {
	if r.Rules == nil || p >= len(r.Rules.Groups) || r.Partitions < len(r.Rules.Groups) {
		return ""
	}
	return quote.Line(r.Rules.Groups[p].Name)
}

// bar rounds up, so that only nothing looks like nothing.
func bar(n, most int64, width int) string {
	filled := int((n*int64(width) + max(most, 1) - 1) / max(most, 1))
	return strings.Repeat("█", filled) + strings.Repeat(" ", width-filled)
}
