package inprocess

import (
	"context"
	"errors"
	"iter"

	"keyroute/internal/engine/input"
	"keyroute/internal/engine/record"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/engine/tally"
	"keyroute/internal/traffic/rows"
)

// scan is the map phase. Splits are read in any order, so each numbers its lines from its own
// start. Once the splits before it have been counted, its lines get their numbers in the file.
type scan struct {
	job     *Job
	splits  []split
	compact *rows.CompactKeys
	results []result // by split
	rejects *rejects // nil if bad rows are not kept
}

// result is what became of a split. It is empty until the split is finished or has met a line that ends the job.
type result struct {
	counts  *rows.Counts
	failure *rows.LineError
}

func (j *Job) newScan(splits []split, compact *rows.CompactKeys) *scan {
	s := &scan{job: j, splits: splits, compact: compact, results: make([]result, len(splits))}
	if j.Rejects != "" {
		s.rejects = &rejects{path: j.Rejects, sorted: shuffle.NewSort(rejectsMemory)}
	}
	return s
}

func (s *scan) close() {
	if s.rejects != nil {
		s.rejects.sorted.Close()
	}
}

// work is one worker's share of the splits.
func (s *scan) work(ctx context.Context, tasks iter.Seq[int], add func(*tally.Batch) error) error {
	scanner := rows.NewScanner(&s.job.Options, add)
	scanner.Compact = s.compact
	for task := range tasks {
		if s.rejects != nil {
			scanner.Reject = func(place rows.Place, why string, line []byte) error {
				return s.rejects.add(task, place.Line, why, line)
			}
		}
		timed := record.Task{Kind: record.Map, Number: task, Split: s.splits[task].String()}
		err := s.job.Timeline.Run(ctx, &timed, func() error {
			err := s.read(ctx, task, scanner)
			if counts := s.results[task].counts; counts != nil {
				timed.RecordsIn, timed.RecordsOut = counts.Lines(), counts.Used
			}
			return err
		})
		if err != nil {
			return err
		}
		s.job.Progress.Map.Tasks.Add(1)
	}
	return nil
}

// read scans a split, and records the result.
func (s *scan) read(ctx context.Context, task int, scanner *rows.Scanner) error {
	split := s.splits[task]
	source := rows.Source{Place: rows.Place{File: split.Path, SplitStart: split.Start}, Layout: split.layout}
	if split.mayEndInCell {
		source.CureIfCut = "decompress the file, or give it through a pipe"
	}
	var counts *rows.Counts
	err := split.ReadDecoded(ctx, &s.job.Progress.Map.Bytes, func(text *input.Text) (err error) {
		source.HadBOM = text.HadBOM
		counts, err = scanner.Read(source, text)
		return err
	})
	if err == nil {
		s.results[task].counts = counts
	} else if !errors.Is(err, context.Cause(ctx)) { // a split that was stopped returns the error of another
		errors.As(err, &s.results[task].failure)
	}
	return err
}

// firstError returns the error to report when the map phase has failed. If a line ended the job,
// it finishes the splits before that line, so that the report does not depend on the workers.
func (s *scan) firstError(ctx context.Context, err error) error {
	if !errors.As(err, new(*rows.LineError)) {
		return err
	}
	scanner := rows.NewScanner(&s.job.Options, func(*tally.Batch) error { return nil })
	for task, split := range s.splits {
		r := &s.results[task]
		if *r == (result{}) && !split.Stream {
			if err := s.read(ctx, task, scanner); err != nil && r.failure == nil {
				return err
			}
		}
		if r.failure != nil {
			r.failure.Place = s.placeInFile(task, r.failure.Line, s.linesBefore())
			return r.failure
		}
	}
	return err
}

// linesBefore returns, for each split, how many lines of its file the finished splits before it have.
func (s *scan) linesBefore() []int64 {
	before := make([]int64, len(s.splits))
	for task, split := range s.splits {
		if split.Start > 0 && s.results[task-1].counts != nil {
			before[task] = before[task-1] + s.results[task-1].counts.Lines()
		}
	}
	return before
}

func (s *scan) placeInFile(task int, line int64, linesBefore []int64) rows.Place {
	return rows.Place{File: s.splits[task].Path, Line: linesBefore[task] + line}
}

// finish writes the rejects, adds up the counts, and fails if they show that the input is not usable.
func (s *scan) finish(ctx context.Context, summary *Summary) error {
	total := &summary.Counts
	before := s.linesBefore()
	if s.rejects != nil {
		err := s.rejects.write(ctx, func(task int, line int64) rows.Place { return s.placeInFile(task, line, before) })
		if err != nil {
			return err
		}
	}
	var file rows.Counts
	for task, split := range s.splits {
		counts := s.results[task].counts
		for i, row := range counts.Shown {
			counts.Shown[i].Place = s.placeInFile(task, row.Line, before)
		}
		file.Add(counts)
		if endsFile := task+1 == len(s.splits) || s.splits[task+1].Start == 0; endsFile {
			if err := file.CheckUsable(split.Path); err != nil {
				return err
			}
			if err := total.AddFile(&s.job.Options, &file); err != nil {
				return err
			}
			summary.Inputs = append(summary.Inputs, Input{split.Path, file.Used, file.Totals})
			file = rows.Counts{}
		}
	}
	return s.job.Options.Tolerance.Check(total)
}
