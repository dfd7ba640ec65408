// Package routing shows and applies where lines of key and value would go.
// Its subpackages hold the rules, the routes, and the routing of a whole job.
package routing

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"

	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/hadoop/route"
	"keyroute/internal/process"
	"keyroute/internal/routing/rules"
	"keyroute/internal/text/fastbytes"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// Router sends lines to partitions by their keys.
type Router struct {
	Partitions  int
	PartitionOf partition.Func
	KeyFields   int
	Rules       *rules.Rules // nil under a hash
	// Inspect sees the first line of each file. It may refuse the file, or give a byte that ends the key's first part.
	Inspect func(line []byte, hadBOM bool) (partEnd string, err error)
}

// keyFinder finds the keys in lines of key and value.
type keyFinder struct {
	lines.Cutter
	skipRoute bool // the key is what follows a route field of mapper
}

func (r *Router) newKeyFinder() *keyFinder {
	return &keyFinder{Cutter: lines.Cutter{KeyCut: lines.KeyCut{Separator: "\t", Fields: r.KeyFields}}, skipRoute: r.Rules != nil}
}

// each calls use with some lines of text at a time. The pairs point into block.
func (f *keyFinder) each(text io.Reader, use func(block []byte, pairs []lines.Pair) error) error {
	return lines.Each(text, func(block []byte) error {
		err := process.CheckInput(block)
		for err == nil && len(block) > 0 {
			pairs, rest := f.Take(block)
			err = use(block, pairs)
			block = rest
		}
		return err
	})
}

func (f *keyFinder) key(block []byte, pair lines.Pair) []byte {
	if int(pair.Key) == route.Length && f.skipRoute {
		return keyAfterRoute(block, pair)
	}
	return block[pair.Start : pair.Start+pair.Key]
}

func keyAfterRoute(block []byte, pair lines.Pair) []byte {
	line := block[pair.Start : pair.End-1]
	if !route.IsField(line[:pair.Key]) {
		return line[:pair.Key]
	}
	key, _, _ := bytes.Cut(line[min(route.Length+1, len(line)):], []byte("\t"))
	return key
}

// eachBlock is keyFinder.each for a file, with the partitioner that its first line calls for.
func (r *Router) eachBlock(finder *keyFinder, text *input.Text, use func(partitionOf partition.Func, block []byte, pairs []lines.Pair) error) error {
	var partitionOf partition.Func
	return finder.each(text, func(block []byte, pairs []lines.Pair) error {
		if partitionOf == nil {
			partEnd, err := r.Inspect(block[:pairs[0].End-1], text.HadBOM)
			if err != nil {
				return fmt.Errorf("%s: %w", text.Path, err)
			}
			partitionOf = r.PartitionOf
			if cut := (lines.KeyCut{Separator: partEnd}); partEnd != "" && r.Rules != nil {
				partitionOf = func(key []byte) int { return r.PartitionOf(key[:cut.KeyLength(key)]) }
			}
		}
		return use(partitionOf, block, pairs)
	})
}

// eachLine calls use with every line of the named files, or of stdin. A line has its LF.
func (r *Router) eachLine(ctx context.Context, paths []string, use func(partition int, line []byte) error) error {
	finder := r.newKeyFinder()
	err := input.ReadAll(ctx, paths, func(text *input.Text) error {
		return r.eachBlock(finder, text, func(partitionOf partition.Func, block []byte, pairs []lines.Pair) error {
			for _, pair := range pairs {
				if err := use(partitionOf(finder.key(block, pair)), block[pair.Start:pair.End]); err != nil {
					return err
				}
			}
			return nil
		})
	})
	return cmp.Or(err, r.Rules.Err())
}

// Assign writes each line after its partition.
func (r *Router) Assign(paths []string, stdout io.Writer) error {
	out := bufio.NewWriterSize(stdout, 128<<10)
	err := r.eachLine(context.Background(), paths, func(partition int, line []byte) error {
		numbered := strconv.AppendInt(out.AvailableBuffer(), int64(partition), 10)
		_, err := out.Write(fastbytes.Append(append(numbered, '\t'), line))
		return err
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// Groups lists partition, group name and number of rules.
func Groups(rules *rules.Rules, stdout io.Writer) error {
	out := bufio.NewWriter(stdout)
	for p, group := range rules.Groups {
		fmt.Fprintf(out, "%d\t%s\t%d\n", p, quote.Line(group.Name), group.Rules)
	}
	return out.Flush()
}
