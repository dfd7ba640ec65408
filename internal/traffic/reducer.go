package traffic

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/counter"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/hadoop/taskenv"
	"keyroute/internal/offheap"
	"keyroute/internal/routing/route"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
	"keyroute/internal/traffic/rows"
)

// RunReducer is the reducer command: it reads mapper's lines, sorted, from the
// named files or stdin, and writes the totals.
func RunReducer(format *Format, paths []string, stdout io.Writer) error {
	asCombiner := taskenv.Property("mapreduce.task.ismap") == "true" &&
		taskenv.Property("stream.combine.streamprocessor") != "" && taskenv.Property(partition.ReducersProperty) != "0"
	if asCombiner && *format != (Format{NoTotal: true}) {
		return errors.New("as a combiner, reducer would count its totals twice: drop -combiner, since mapper sums by itself")
	}
	r := &reducer{totals: NewTotals(format, DefaultMemory, stdout), asCombiner: asCombiner}
	defer r.totals.Close()
	beat := counter.Heartbeat(func() string { return fmt.Sprintf("%d lines read", r.place.Line) })
	err := input.ReadAll(context.Background(), paths, func(text *input.Text) error {
		r.place = rows.Place{File: text.Path}
		return lines.Each(text, func(block []byte) error {
			beat()
			return r.read(block)
		})
	})
	if err != nil {
		return err
	}
	return r.totals.Finish(context.Background())
}

// reducer parses and checks mapper's lines.
type reducer struct {
	totals *Totals
	index  lines.Index
	place  rows.Place
	values []uint64

	asCombiner bool
	routed     bool
	previous   []byte // route field and key
	// Hadoop orders keys and sort orders lines. These differ for keys with bytes below tab, and either will do.
	keysOutOfOrder, linesOutOfOrder bool
}

func (r *reducer) read(block []byte) error {
	for len(block) > 0 {
		block = r.index.Take(block, '\t')
		text, first := r.index.Text[:len(r.index.Text)+offheap.Padding], int32(0)
		for _, last := range r.index.Ends {
			r.place.Line++
			if err := r.readLine(text, r.index.Marks[first:last+1]); err != nil {
				return r.explain(err)
			}
			first = last
		}
	}
	return nil
}

type lineError struct{ error }

func badLine(format string, args ...any) error { return lineError{fmt.Errorf(format, args...)} }

func (r *reducer) explain(err error) error {
	if errors.As(err, &lineError{}) {
		return fmt.Errorf("%s: %w", r.place, err)
	}
	return err
}

// readLine reads the cells between marks.
func (r *reducer) readLine(text []byte, marks []int32) error {
	// Streaming ends a line that is all key with a tab.
	for n := len(marks); n > 1 && marks[n-2]+1 == marks[n-1]; n-- {
		marks = marks[:n-1]
	}
	start := marks[0] + 1
	if len(marks) < 3 {
		if line := text[start:max(start, marks[len(marks)-1])]; len(bytes.TrimSpace(line)) > 0 {
			return badLine("%s is not a key and values between tabs, as mapper writes them", quote.Excerpt(line))
		}
		return nil
	}
	routed, keyColumn := route.IsField(text[start:marks[1]]), 1
	if routed {
		marks, keyColumn = marks[1:], 2
	}
	if width := len(marks) - 2; width != len(r.values) || routed != r.routed || width == 0 {
		if err := r.setShape(width, routed); err != nil {
			return err
		}
	}
	for i := range r.values {
		at, stop := marks[i+1]+1, marks[i+2]
		value, ok := decimal.Parse(text[at:], int(stop-at))
		if !ok {
			var problem string
			if value, problem = rows.ParseValue(bytes.Trim(text[at:stop], " ")); problem != "" {
				return badLine("column %d, %s, %s: reducer reads what mapper writes", keyColumn+i+1, quote.Excerpt(text[at:stop]), problem)
			}
		}
		r.values[i] = value
	}
	if order := text[start:marks[1]]; string(order) != string(r.previous) {
		if err := r.checkOrder(order); err != nil {
			return err
		}
	}
	return r.totals.Add(text[marks[0]+1:marks[1]], r.values)
}

// setShape takes the first line's shape, which all others must share.
func (r *reducer) setShape(width int, routed bool) error {
	switch {
	case width == 0:
		return badLine("the line has a key and no values")
	case routed && r.asCombiner:
		return errors.New("as a combiner, reducer would drop the route field: drop -combiner, since mapper sums by itself")
	case r.values == nil:
		r.values, r.routed = make([]uint64, width), routed
		return r.totals.format.CheckWidth(width)
	case routed != r.routed:
		return badLine("only some lines have a route field: give every mapper the same --rules")
	default:
		return badLine("%d values, but earlier lines have %d: give every mapper the same --values", width, len(r.values))
	}
}

func (r *reducer) checkOrder(key []byte) error {
	n := min(len(key), len(r.previous))
	order := bytes.Compare(key[:n], r.previous[:n])
	if order < 0 {
		r.keysOutOfOrder, r.linesOutOfOrder = true, true
	} else if order == 0 && len(key) == n {
		r.keysOutOfOrder, r.linesOutOfOrder = true, r.linesOutOfOrder || r.previous[n] > '\t'
	} else if order == 0 && n > 0 && key[n] < '\t' {
		r.linesOutOfOrder = true
	}
	if r.keysOutOfOrder && r.linesOutOfOrder {
		return badLine("input is not in key order: %s follows %s; put LC_ALL=C sort before reducer", quote.Excerpt(key), quote.Excerpt(r.previous))
	}
	r.previous = append(r.previous[:0], key...)
	return nil
}
