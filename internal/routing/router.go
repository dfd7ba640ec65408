// Package routing is the work of the partitioner command: it shows and applies
// where lines of key and value would go.
package routing

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"strconv"

	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/routing/route"
	"keyroute/internal/routing/rules"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// Router sends lines to partitions by their keys.
type Router struct {
	Partitions  int
	PartitionOf partition.Func
	KeyFields   int
	Rules       *rules.Rules // nil under a hash
}

// each calls use with every line of the named files, or of stdin. A line has its LF.
func (r *Router) each(ctx context.Context, paths []string, use func(partition int, key, line []byte) error) error {
	cutter := lines.Cutter{KeyCut: lines.KeyCut{Separator: "\t", Fields: r.KeyFields}}
	return input.ReadAll(ctx, paths, func(text *input.Text) error {
		return lines.Each(text, func(block []byte) error {
			for len(block) > 0 {
				pairs, rest := cutter.Take(block)
				for _, p := range pairs {
					line := block[p.Start:p.End]
					key := line[:p.Key]
					if r.Rules != nil && route.IsField(key) {
						key = afterRoute(line[:len(line)-1])
					}
					if err := use(r.PartitionOf(key), key, line); err != nil {
						return err
					}
				}
				block = rest
			}
			return nil
		})
	})
}

// afterRoute returns the key that follows a line's route field.
func afterRoute(line []byte) []byte {
	_, rest, _ := bytes.Cut(line, []byte("\t"))
	key, _, _ := bytes.Cut(rest, []byte("\t"))
	return key
}

// Assign writes each line after its partition.
func (r *Router) Assign(paths []string, stdout io.Writer) error {
	out := bufio.NewWriterSize(stdout, 128<<10)
	err := r.each(context.Background(), paths, func(partition int, _, line []byte) error {
		numbered := append(strconv.AppendInt(out.AvailableBuffer(), int64(partition), 10), '\t')
		_, err := out.Write(append(numbered, line...))
		return err
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// Groups lists partition, group name and number of prefixes.
func Groups(rules *rules.Rules, stdout io.Writer) error {
	out := bufio.NewWriter(stdout)
	for p, group := range rules.Groups {
		fmt.Fprintf(out, "%d\t%s\t%d\n", p, quote.Line(group.Name), group.Rules)
	}
	return out.Flush()
}
