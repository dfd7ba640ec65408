package traffic

import (
	"cmp"
	"fmt"
	"strings"

	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/traffic/logs"
	"keyroute/internal/traffic/rows"
)

const (
	textFormat     = "org.apache.hadoop.mapred.TextInputFormat"
	keyValueFormat = "org.apache.hadoop.mapred.KeyValueTextInputFormat"
)

// checkJobIsVisible fails if Streaming may have cut short a property that decides what this task does.
func checkJobIsVisible() error {
	for _, propertyName := range []string{
		property.Reducers, property.Partitioner, property.PartitionOptions, property.MapKeyFields,
		property.IsMap, property.InputFile, property.InputStart, property.InputLength, property.InputFormat, property.MinSplit,
	} {
		if property.MayBeCut(propertyName) {
			return fmt.Errorf("%s=%d may have cut short %s, which this task needs: drop that limit, or raise it to 20000", property.TruncateLimit, property.TaskLimit(), propertyName)
		}
	}
	return nil
}

func inputFormat() string {
	return cmp.Or(property.Task.Word(property.InputFormat), textFormat)
}

// checkLinesArriveWhole fails if Streaming adds a column to each line or takes one off, which would move all the others.
func checkLinesArriveWhole() error {
	format := inputFormat()
	ignoresKey := property.Task.Flag(property.IgnoreKey, format == textFormat)
	switch {
	case format == keyValueFormat:
		cutAt := property.Task.Separator(property.KeyValueSeparator)[:1]
		if ignoresKey || cutAt != property.Task.Separator(property.MapInputSeparator) {
			return fmt.Errorf("under %s, this job changes the start of each line: drop -inputformat", format)
		}
	case !ignoresKey && !strings.Contains(format, "SequenceFile"): // there the key is part of the data
		return fmt.Errorf("under %s, Streaming puts an offset before each line, which moves its columns: pass -D %s=true", format, property.IgnoreKey)
	}
	return nil
}

// taskSplit is the input of a Streaming task.
type taskSplit struct{ rows.Source }

func currentSplit() taskSplit {
	number := property.Task.Count
	file := property.Task(property.InputFile)
	s := taskSplit{rows.Source{InJob: true, SplitLength: number(property.InputLength)}}
	s.File, s.SplitStart = cmp.Or(file, input.Stdin.Path), number(property.InputStart)
	if format := inputFormat(); format != textFormat && format != keyValueFormat {
		s.HidesHeader = property.Task(property.IsMap) != "false" // these cut or join files in their own ways
	} else if file != "" && (input.File{Path: file}).Splittable() {
		// Only the last split of a file can be smaller than the least size.
		s.HidesHeader = s.SplitStart > 0 || s.SplitLength >= number(property.MinSplit)
	}
	if s.HidesHeader {
		s.CureIfCut = rows.KeepFilesWhole
	}
	return s
}

// scanSplit reads the stdin of a Streaming task.
func (m *Mapper) scanSplit(scanner *rows.Scanner, text *input.Text) (*rows.Counts, error) {
	o, split := &m.Options, currentSplit()
	split.HadBOM = text.HadBOM
	if property.Task(property.IsMap) != "false" {
		if err := checkLinesArriveWhole(); err != nil {
			return nil, err
		}
	}
	if text.IsUTF16(o.Encoding) {
		return nil, fmt.Errorf("%s is UTF-16, which Streaming garbles before a mapper sees it: convert it to UTF-8, or use localrun traffic", split.File)
	}
	first := &startWatch{Reader: text}
	counted := &input.CountingReader{Reader: first}
	watched := &utf8Watch{Reader: counted, isOver: !decodesUTF8Wrongly(o.Encoding)}
	counts, err := scanner.Read(split.Source, watched)
	if watched.isUTF8() {
		return nil, fmt.Errorf("%s is valid UTF-8, which --encoding would garble, and Streaming drops the byte order mark that would tell\n"+
			"cure: give the job files of one encoding, or use localrun traffic", split.File)
	}
	if err == nil && m.ComparesFiles && split.startsFileWithRows(counts, counted.Bytes) {
		err = m.writer.markFile(markedFile{counts.Reading(), []byte(split.File), []byte(logs.StartOf(first.start))})
	}
	if err != nil || split.mayLackRows(counts, counted.Bytes, o.Tolerance) {
		return counts, err
	}
	return counts, counts.CheckUsable(split.File)
}

// startsFileWithRows reports whether the split is the first of a named file that may have rows.
func (s *taskSplit) startsFileWithRows(counts *rows.Counts, bytesRead int64) bool {
	isNamed := property.Task(property.InputFile) != ""
	fileGoesOn := s.HidesHeader && bytesRead > s.SplitLength
	return isNamed && s.SplitStart == 0 && (counts.Used+counts.LeftOut > 0 || fileGoesOn)
}

// mayLackRows reports whether a split with text and no row is harmless, because its file may have rows in another.
func (s *taskSplit) mayLackRows(counts *rows.Counts, bytesRead int64, tolerance rows.Tolerance) bool {
	const mostLines = 100
	if !s.HidesHeader || counts.Headings+counts.Bad > mostLines {
		return false
	}
	if s.SplitStart > 0 {
		return true
	}
	// A split that does not end its file reads past its own end, to finish a line.
	fileGoesOn := bytesRead > s.SplitLength
	// If the header is in the next split, it could be skipped there as a bad row.
	headerMayBeLost := tolerance.Skip && !counts.HasHeader()
	return fileGoesOn && !headerMayBeLost
}

// isCombiner reports whether this process runs inside a map task, on that task's output.
func isCombiner() bool {
	return property.Task(property.IsMap) == "true" && property.Task("stream.combine.streamprocessor") != "" &&
		property.Task(property.Reducers) != "0"
}

// csvWarning returns what the user must know if the job adds a tab to a reducer's line that has none.
func csvWarning() string {
	if !property.InJob() || property.Task(property.ReduceOutputSeparator) == "," && property.Task(property.OutputSeparator) == "," {
		return ""
	}
	return fmt.Sprintf("Streaming ends each CSV line with a tab, unless the job has -D %s=, -D %s=,", property.ReduceOutputSeparator, property.OutputSeparator)
}
