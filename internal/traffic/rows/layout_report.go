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

// IsPlain reports whether the report has only a key of one column and its sums.
func (o *Options) IsPlain() bool {
	isDownFirst := len(o.Values) == 2 && roleOf(o.Values[0].Name) == downRole // the plain names would mislead
	return !o.rebuildsKeys() && !o.Count && !isDownFirst
}

// ReportNames returns the names of a report's key columns and values.
// They come from the flags alone, because files may have different headers.
func (o *Options) ReportNames() (keys, values []string) {
	keys, values = PlainNames(cmp.Or(len(o.Values), len(standardValues)))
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
	spell := func(total ...string) string {
		names := slices.Concat(keys, values, total)
		if o.Count {
			names = append(names, CountName)
		}
		return string(csv.AppendLine(nil, names))
	}
	// Without a total, a log could have the same names. So that takes the byte order mark too.
	return string(line) == spell(TotalName) || string(line) == spell() && hadBOM
}

// anyReport matches the headers that jobs write and that logs hardly have.
var anyReport = lazy.Regexp(`^key,.*,total$|,total,rows$|^(phone|group),((day|hour),)?up,down,total$`)

// IsReportHeader reports whether a line is surely the header of some job's CSV report.
func IsReportHeader(line []byte) bool { return anyReport().Match(line) }

// IsReport reports whether a stored file that starts with head is the CSV report of this job or another.
func (o *Options) IsReport(head []byte) bool {
	text, hasBOM := bytes.CutPrefix(head, lines.BOM)
	line, _ := lines.CutRaw(text)
	return o.isOwnReport(line, hasBOM) || hasBOM && IsReportHeader(line)
}

// reportLayout returns the layout of a file that starts with line, or nil if that is not this job's report.
func (r *rowReader) reportLayout(source *Source, line []byte) (*Layout, error) {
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
	l.dependOnHeader(written)
	l.isReport, l.headLines = true, 1
	return l, nil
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
