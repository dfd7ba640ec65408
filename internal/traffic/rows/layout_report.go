package rows

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"keyroute/internal/text/csv"
	"keyroute/internal/text/lazy"
	"keyroute/internal/text/lines"
)

// The names of a report's columns that no flag gives.
const (
	plainKeyName = "key"
	TotalName    = "total"
	CountName    = "rows"
)

// PlainNames returns the names of the columns of a report whose flags say nothing of them.
func PlainNames(valueCount int) (keys, values []string) {
	if valueCount == len(standardValues) {
		return []string{plainKeyName}, []string{"up", "down"}
	}
	for i := range valueCount {
		values = append(values, fmt.Sprint("value", i+1))
	}
	return []string{plainKeyName}, values
}

// IsPlain reports whether the report has only a key of one column and whole sums, which the plain names fit.
func (o *Options) IsPlain() bool {
	for i, value := range o.Values {
		isUpOrDown := len(o.Values) == 2 && roleOf(value.Name) == [...]role{upRole, downRole}[i]
		if value.Name != "" && !isUpOrDown {
			return false
		}
	}
	return o.hasPlainShape()
}

// hasPlainShape is IsPlain whatever the values are called, unless the first is the down bytes.
func (o *Options) hasPlainShape() bool {
	isDownFirst := len(o.Values) == 2 && roleOf(o.Values[0].Name) == downRole
	return !o.rebuildsKeys() && !o.Count && o.Decimals == 0 && !isDownFirst
}

// ReportNames returns the names of a report's key columns and values.
// They come from the flags alone, because files may have different headers.
func (o *Options) ReportNames() (keys, values []string) {
	keys, values = PlainNames(o.ValueCount())
	if o.IsPlain() {
		return keys, values
	}
	if !o.TextKey {
		keys[0] = "phone"
	}
	for i := 1; i < len(o.Keys); i++ {
		keys = append(keys, fmt.Sprint("key", i+1))
	}
	useNames(keys, o.Keys)
	useNames(values, o.Values)
	if o.ByGroup != nil {
		keys[0] = "group"
	}
	if o.Per != "" {
		keys = append(keys, string(o.Per))
	}
	return keys, values
}

func useNames(names []string, columns []Column) {
	for i, column := range columns {
		names[i] = cmp.Or(CellText(strings.ReplaceAll(column.Name, "|", " ")), names[i])
	}
}

// A job can read its own CSV report, which is how a late file is added to it.
// The flags describe the logs, so the report is read by where the job writes each column.

// isOwnReport reports whether a file's first line is the header that this job writes.
func (o *Options) isOwnReport(line []byte, hadBOM bool) bool {
	keys, values := o.ReportNames()
	if o.hasPlainShape() {
		// With the names of its own columns, a log could be much like this report. Earlier releases wrote the plain ones.
		if hadBOM && string(line) == string(csv.AppendLine(nil, slices.Concat(keys, values, []string{TotalName}))) {
			return true
		}
		keys, values = PlainNames(len(values))
	}
	spell := func(total ...string) string {
		names := slices.Concat(keys, values, total)
		if o.Count {
			names = append(names, CountName)
		}
		return string(csv.AppendLine(nil, names))
	}
	if string(line) != spell() {
		return string(line) == spell(TotalName)
	}
	// Without a total, a log could have the same names. So that takes one more sign.
	return hadBOM || o.Per != "" && !o.fitsAsLog(line)
}

// fitsAsLog reports whether the flags could read a report by periods as a log.
func (o *Options) fitsAsLog(header []byte) bool {
	r := newRowReader(o)
	r.layout = o.headerless()
	found, err := r.parseHeader(Place{}, header).findColumns(o)
	// A period's label has no hour that a source zone could move.
	return err == nil && o.SourceZone == nil && slices.Equal(found.times, o.reportColumns(r.layout).times)
}

// anyReport matches the headers that jobs write and that logs hardly have.
var anyReport = lazy.Regexp(`^key,.*,total$|,total,rows$|^(phone|group),((month|day|hour),)?up,down,total$`)

// IsReportHeader reports whether a line is surely the header of some job's CSV report.
func IsReportHeader(line []byte) bool { return anyReport().Match(line) }

// IsReport reports whether a stored file that starts with head is the CSV report of this job or another.
func (o *Options) IsReport(head []byte) bool {
	text, hasBOM := bytes.CutPrefix(head, lines.BOM)
	line, _ := lines.CutRaw(text)
	return o.isOwnReport(line, hasBOM) || hasBOM && IsReportHeader(line)
}

// reportLayout returns the layout of a file that starts with a sample, or nil if it is not this job's report.
func (r *rowReader) reportLayout(source *Source, sample [][]byte) (*Layout, error) {
	line := sample[0]
	if !source.startsFile() || !r.isOwnReport(line, source.HadBOM) || r.Header == string(line) && !source.HadBOM {
		return nil, nil
	}
	l := r.headerless()
	l.separator, l.assumedKey = ",", false
	r.layout = l
	l.header = r.parseHeader(source.lineAt(0), line)
	switch {
	case source.InJob: // a task cannot see whether the logs that it sums are input too
		return nil, l.header.errorf("is that of this job's report",
			"move the report out of the input; localrun traffic can add it to other logs; if it is a log, pass --header %s", line)
	case r.ByGroup != nil:
		return nil, l.header.errorf("is that of a report by group, which has lost its keys", "run the job again on all the logs")
	}
	written := r.reportColumns(l)
	if err := l.header.checkSameSums(r.Options, written); err != nil {
		return nil, err
	}
	if r.Count { // a line stands for that many rows
		written.values = append(written.values, l.header.width)
	}
	l.reportConditions, written.tests = r.conditionsOnKeys()
	l.dependOnHeader(written)
	l.isReport, l.headLines = true, 1
	if r.isRanked(sample[1:]) {
		return nil, l.header.errorf("is that of this job's report, and its lines are ranked, so --top may have left keys out",
			"add the file to a report that was written without --top and --rank, or run the job again on all the logs")
	}
	return l, nil
}

// isRanked reports whether the first lines of a report are out of key order, and fall by one of their numbers.
func (r *rowReader) isRanked(sample [][]byte) bool {
	keyColumns := r.layout.values[0] - 1
	var lastKey []byte
	var lastNumbers []uint64
	isOutOfOrder, hasRisen := false, make([]bool, r.layout.header.width-keyColumns)
	for _, line := range sample[:min(len(sample), sampledRows)] {
		if verdict, _ := r.read(line); verdict != used {
			continue
		}
		var key []byte
		for _, part := range r.cells[:keyColumns] {
			key = append(append(key, csv.TrimApostrophe(part)...), KeyJoiner)
		}
		numbers := make([]uint64, len(hasRisen))
		for i := range numbers {
			numbers[i], _ = parseScaled(r.cells[keyColumns+i], r.Decimals) // a bad one is found later
			hasRisen[i] = hasRisen[i] || lastNumbers != nil && numbers[i] > lastNumbers[i]
		}
		isOutOfOrder = isOutOfOrder || bytes.Compare(key, lastKey) < 0
		lastKey, lastNumbers = key, numbers
	}
	return isOutOfOrder && slices.Contains(hasRisen, false)
}

// reportColumns returns where a report has the columns that l has in a log.
func (o *Options) reportColumns(l *Layout) columns {
	next := 0
	take := func(count int) (numbers []int) {
		for range count {
			next++
			numbers = append(numbers, next)
		}
		return numbers
	}
	written := columns{keys: take(len(l.keys))}
	if o.Per != "" {
		written.times = take(1)
	}
	written.values = take(len(l.values))
	return written
}

// checkSameSums fails if the flags fit a report too, but choose other values than its sums.
func (h *header) checkSameSums(o *Options, written columns) error {
	flagged, err := h.findColumns(o)
	flagged = flagged.fromStart(h.width)
	flagsFit := err == nil && flagged.minWidth() <= h.width && slices.Equal(flagged.keys, written.keys)
	if flagsFit && !slices.Equal(flagged.values, written.values) {
		return h.errorf("is that of this job's report, but --values chooses other columns than the report's sums",
			"to add the report to some logs, give their columns by name; to sum other columns of it, rename one in its header")
	}
	return nil
}
