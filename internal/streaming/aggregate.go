package streaming

import (
	"bufio"
	"fmt"
	"io"

	"keyroute/internal/hadoop/aggregate"
)

// aggregate is -reducer aggregate. It returns how many records it wrote. kept gets a copy of its input.
func (t *task) aggregate(in *recordReader, kept, part io.Writer) (written int64, err error) {
	out := bufio.NewWriterSize(part, 64<<10)
	separator := t.run.shuffleSeparator()
	var group *aggregate.Aggregator
	finishGroup := func() {
		if group != nil {
			fmt.Fprintf(out, "%s%s%s\n", group.Name, t.job.OutputSeparator, group.Report())
		}
	}
	for in.merge.Next() {
		line, keyLength := in.line()
		key, value := line[:keyLength], line[keyLength+len(separator):len(line)-1]
		in.records++
		if !in.grouper.Same(key) {
			finishGroup()
			in.grouper.Start(key)
			if group, err = aggregate.New(in.grouper.Key()); err != nil {
				return 0, fmt.Errorf("%s: aggregate: %w", t, err)
			}
		}
		if err := group.Add(value); err != nil {
			return 0, fmt.Errorf("%s: aggregate: key %q: %w", t, key, err)
		}
		if err := write(kept, line); err != nil {
			return 0, err
		}
	}
	if err := in.merge.Err(); err != nil {
		return 0, err
	}
	finishGroup()
	return in.grouper.Groups, out.Flush()
}
