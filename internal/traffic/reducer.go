package traffic

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"keyroute/internal/engine/input"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/engine/tally"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/text/quote"
	"keyroute/internal/traffic/rows"
)

const dropCombiner = "drop -combiner, since mapper sums by itself"

// RunReducer is the reducer command: it reads mapper's lines, sorted, from the
// named files or stdin, and writes the totals.
func RunReducer(format *Format, paths []string, stdout io.Writer) error {
	if err := checkJobIsVisible(); err != nil {
		return err
	}
	if isCombiner() && *format != (Format{NoTotal: true}) {
		return errors.New("as a combiner, reducer would count its totals twice: " + dropCombiner)
	}
	if warning := csvWarning(); format.Style.IsCSV() && warning != "" {
		fmt.Fprintln(os.Stderr, "reducer: warning:", warning)
	}
	r := &reducer{format: format, stdout: stdout}
	parser := newLineParser(r)
	defer parser.close()
	defer r.close()
	if err := input.ReadAll(context.Background(), paths, parser.read); err != nil {
		return err
	}
	if err := parser.finish(); err != nil {
		return err
	}
	return r.finish()
}

// reducer sums the rows of each key, which arrive in key order.
type reducer struct {
	format *Format
	stdout io.Writer

	// The first line sets these up.
	totals     *Totals
	keyStart   int // the length of the route field and its tab
	totalCheck *totalCheck
	// isCounted is set in a reduce task, whose counters have the control totals.
	isCounted bool
	summed    rows.ControlTotals

	group shuffle.Grouper
	sums  []uint64
	// Hadoop orders keys and sort orders lines. These differ for keys with bytes below tab, and either will do.
	keysOutOfOrder, linesOutOfOrder bool
}

// start prepares for lines of some form.
func (r *reducer) start(form *lineForm, schema *Schema) error {
	if isCombiner() {
		if form.routeLength > 0 {
			return errors.New("as a combiner, reducer would drop the route field: " + dropCombiner)
		}
		if form.packed || schema.tagged {
			return errors.New("as a combiner, reducer would change the form of mapper's lines: " + dropCombiner)
		}
	}
	r.keyStart, r.isCounted = form.routeLength, property.InJob() && !isCombiner()
	r.sums = make([]uint64, schema.width())
	r.totals = NewTotals(r.format, schema, DefaultMemory, r.stdout)
	r.totals.out.pending = append(r.totals.out.pending, r.format.Header(schema)...)
	if !r.format.NoTotal && !property.InJob() {
		r.totalCheck = newTotalCheck(schema.Values())
		r.totals.out.holdBytes = heldBytes
	}
	return r.format.Check(schema)
}

// add takes a row. Its key follows its route field, if it has one.
func (r *reducer) add(key []byte, values []uint64) error {
	if r.totalCheck != nil && !r.totalCheck.mayHaveTotal(values) {
		r.totalCheck, r.totals.out.holdBytes = nil, 0
	}
	if r.group.Same(key) {
		for i, value := range values {
			r.sums[i] += value
			if int64(r.sums[i]) < 0 {
				return tally.OverflowError(key[r.keyStart:])
			}
		}
		return nil
	}
	if r.group.Groups > 0 {
		if err := r.checkOrder(r.group.Key(), key); err != nil {
			return err
		}
		if err := r.endKey(); err != nil {
			return err
		}
	}
	r.group.Start(key)
	for i := range r.sums { // quicker than copy, for so few
		r.sums[i] = values[i]
	}
	return nil
}

func (r *reducer) endKey() error {
	if r.isCounted {
		r.summed.AddRow(r.sums)
	}
	return r.totals.Add(r.group.Key()[r.keyStart:], r.sums)
}

// checkOrder fails once the keys are neither in Hadoop's order nor in sort's.
func (r *reducer) checkOrder(previous, key []byte) error {
	shared := min(len(key), len(previous))
	switch order := bytes.Compare(key[:shared], previous[:shared]); {
	case order < 0:
		r.keysOutOfOrder, r.linesOutOfOrder = true, true
	case order > 0:
	case len(key) < len(previous): // to sort, the shorter key goes on with its tab
		r.keysOutOfOrder = true
		r.linesOutOfOrder = r.linesOutOfOrder || previous[shared] > '\t'
	case key[shared] < '\t':
		r.linesOutOfOrder = true
	}
	if r.keysOutOfOrder && r.linesOutOfOrder {
		return badLine("input is not in key order: %s follows %s; put LC_ALL=C sort before reducer", quote.Excerpt(key), quote.Excerpt(previous))
	}
	return nil
}

func (r *reducer) finish() error {
	if r.group.Groups == 0 {
		return nil
	}
	if r.totalCheck != nil {
		if err := r.totalCheck.verdict(); err != nil {
			return err
		}
	}
	if err := r.endKey(); err != nil {
		return err
	}
	if r.isCounted {
		r.summed.Report(os.Stderr, r.totals.schema.Values(), "summed")
	}
	return r.totals.Finish(context.Background())
}

func (r *reducer) close() {
	if r.totals != nil {
		r.totals.Close()
	}
}
