package streaming

import (
	"context"

	"keyroute/internal/engine/shuffle"
	"keyroute/internal/hadoop/aggregate"
)

// A sum of doubles is rounded at each step, so each task must give one for each key, whatever
// its memory. If the table overflows, its sums are set aside as first values, and the task's later
// doubles follow them there. All are then sorted and summed, which takes the same steps.

func (f *folding) sumDoublesSetAside(ctx context.Context) error {
	for partition, records := range f.doubleRuns.Records() {
		if records == 0 {
			continue
		}
		sum := func(in *shuffle.Merge) error { return f.sumDoubles(f.task.run.newRecordReader(in), partition) }
		if err := f.doubleRuns.Read(ctx, partition, nil, sum); err != nil {
			return err
		}
	}
	return nil
}

// sumDoubles gives one record for each double's key in a partition of what was set aside. Other lines stay as they are.
func (f *folding) sumDoubles(in *recordReader, partition int) error {
	sum, separator := aggregate.New(), f.doubles.separator
	for more := in.merge.Next(); more; {
		line, keyLength := in.line()
		if f.likely = aggregate.WordFoldOf(line[:keyLength], f.likely); !isDouble(f.likely) {
			if err := f.addSorted(partition, line, keyLength); err != nil {
				return err
			}
			more = in.merge.Next()
			continue
		}
		in.grouper.Start(line[:keyLength])
		key := in.grouper.Key()
		err := sum.Start(key)
		for ; more && err == nil; more = in.merge.Next() {
			if line, keyLength = in.line(); !in.grouper.Same(line[:keyLength]) {
				break
			}
			err = sum.Add(line[keyLength+len(separator) : len(line)-1])
		}
		if err != nil {
			return f.task.aggregateError(err)
		}
		f.line = append(append(f.line[:0], key...), separator...)
		f.line = append(sum.AppendResult(f.line), '\n')
		if err := f.addSorted(partition, f.line, len(key)); err != nil {
			return err
		}
	}
	return nil
}

// addSorted adds the next line of the task's last run.
func (f *folding) addSorted(partition int, line []byte, keyLength int) error {
	if f.doubles.wraps {
		line, keyLength = f.doubles.wrap(line, line[:keyLength])
	}
	return f.run.Add(partition, line, keyLength)
}
