package rows

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"keyroute/internal/process"
	"keyroute/internal/text/csv"
	"keyroute/internal/text/lines"
)

// A file's layout is chosen from its head: the titles, the header and the first rows.
// The head's size depends only on the text, so that the choice does not depend on how the file is read.
const (
	headBytes = 64 << 10
	// A head doubles until it has headLines lines, as the head of a very wide table must.
	headLines     = 8
	mostHeadBytes = 4 << 20

	sampledRows = 100
)

// ChooseLayout returns the layout of a file, for the splits that do not start with its head.
func ChooseLayout(o *Options, source Source, text io.Reader) (*Layout, error) {
	head, isAll, err := readHead(o.decode(&source, text), nil)
	if err != nil {
		return nil, err
	}
	return newRowReader(o).chooseLayout(&source, head, isAll)
}

// decode returns the text of a source in UTF-8, if a flag names its encoding.
func (o *Options) decode(source *Source, text io.Reader) io.Reader {
	if o.Encoding == nil || source.HadBOM {
		return text
	}
	return o.Encoding.NewDecoder().Reader(text)
}

// readHead reads the head of a text into buffer. isAll reports that the text ends there.
func readHead(text io.Reader, buffer []byte) (head []byte, isAll bool, err error) {
	read := bytes.NewBuffer(buffer[:0])
	for size := headBytes; ; size *= 2 {
		_, err := read.ReadFrom(io.LimitReader(text, int64(size-read.Len())))
		head, isAll = read.Bytes(), read.Len() < size
		if err != nil || isAll || size == mostHeadBytes || hasLines(head, headLines) {
			return head, isAll, err
		}
	}
}

func hasLines(text []byte, count int) bool {
	for range count {
		_, text = lines.CutRaw(text)
	}
	return len(text) > 0
}

// chooseLayout returns the layout of a source that starts with head.
func (r *rowReader) chooseLayout(source *Source, head []byte, isAll bool) (*Layout, error) {
	if err := process.CheckInput(head); err != nil {
		return nil, fmt.Errorf("%s: %w", source.File, err)
	}
	if source.startsFile() {
		if err := refuseBinary(source.File, head); err != nil {
			return nil, err
		}
	} else if r.names() != nil && r.Header == "" {
		return nil, fmt.Errorf("%s: the flags give columns by name\n%s", source.File, cureForHiddenHeader)
	}
	if err := r.refuseJSON(source.File, head); err != nil {
		return nil, err
	}
	// Until the separator is chosen, the first line with a quote suggests it.
	likely := cmp.Or(r.Separator, csv.Separator(firstQuotedLine(head)))
	sample, hasJoined := r.wholeRecords(head, isAll, likely)
	if len(sample) > 0 {
		if layout, err := r.reportLayout(source, sample); layout != nil || err != nil {
			return layout, err
		}
	}
	layout, err := r.layoutOfFlags()
	if err != nil {
		return nil, err
	}
	if layout.separator, err = r.chooseSeparator(source, layout, sample); err != nil {
		return nil, err
	}
	if len(sample) == 0 && r.Separator == "" { // the first line is longer than the head
		layout.separator = csv.Separator(head)
	}
	if layout.separator != likely && bytes.IndexByte(head, '"') >= 0 {
		sample, hasJoined = r.wholeRecords(head, isAll, layout.separator)
	}
	if source.startsFile() {
		if layout, err = r.readHeadings(source, layout, sample); err != nil {
			return nil, err
		}
	}
	layout.HasLongRecords = hasJoined
	sample = sample[layout.headLines:]
	sample = sample[:min(len(sample), sampledRows)]
	r.layout = layout
	for i, line := range sample {
		if r.isLeftOut(line) {
			sample[i] = nil
		}
	}
	if err := r.learnFromRows(layout, source.lineAt(layout.headLines), sample); err != nil {
		return nil, source.explain(err)
	}
	if source.HidesHeader && layout.byHeader {
		return nil, layout.neededByOtherTasks()
	}
	return layout, nil
}

// layoutOfFlags returns the layout of a file that has no header of its own.
func (r *rowReader) layoutOfFlags() (*Layout, error) {
	r.layout = r.headerless()
	if r.Header == "" {
		return r.layout, nil
	}
	return r.under(r.parseHeader(Place{File: "--header", Line: 1}, []byte(r.Header)))
}

// wholeRecords cuts a head into records, less one that goes on past it. They last until the next call.
// Each has the index of its first line, so one of several lines is followed by blank ones.
func (r *rowReader) wholeRecords(head []byte, isAll bool, separator string) (records [][]byte, hasJoined bool) {
	if !isAll {
		head = head[:bytes.LastIndexAny(head, "\r\n")+1]
	}
	r.headText = lines.Normalize(append(r.headText[:0], head...))
	records = make([][]byte, 0, lines.Count(r.headText))
	if !csv.AllowsQuotes(separator) || bytes.IndexByte(head, '"') < 0 {
		return slices.AppendSeq(records, lines.All(r.headText)), false
	}
	for rest := r.headText; len(rest) > 0; {
		length, isWhole := lines.JoinRecord(rest, separator[0])
		if !isWhole && !isAll {
			break
		}
		joints := bytes.Count(rest[:length], []byte{lines.Joint})
		records = append(records, rest[:length-1])
		records = append(records, make([][]byte, joints)...)
		rest, hasJoined = rest[length:], hasJoined || joints > 0
	}
	return records, hasJoined
}

func firstQuotedLine(text []byte) []byte {
	start := bytes.LastIndexAny(text[:max(bytes.IndexByte(text, '"'), 0)], "\r\n") + 1
	line, _ := lines.CutRaw(text[start:])
	return line
}

// refuseJSON fails if a text starts with a line of JSON, whose commas would pass for separators and whose names for a header.
func (o *Options) refuseJSON(file string, head []byte) error {
	line, _ := lines.CutRaw(bytes.TrimSpace(head))
	line = bytes.TrimRight(line, ", ")
	isWhole := (bytes.HasPrefix(line, []byte("{")) || bytes.HasPrefix(line, []byte("[{"))) && json.Valid(line)
	isOpening := slices.Contains([]string{"{", "[", "[{"}, string(line))
	if o.Separator != "" || !isWhole && !isOpening {
		return nil
	}
	return fmt.Errorf("%s: this is JSON, not a table\ncure: pick its fields first, as with jq -r '[.ip, .bytes] | @tsv', and give those by number", file)
}

const (
	cureUnpack = "unpack it first"
	cureSave   = "save the sheet as CSV"
	cureRename = "give the file by a name that ends in %s, or decompress it first"
)

// binaryFormats are what people bring in place of a log, known by the bytes at some offset.
var binaryFormats = []struct {
	offset            int
	magic, name, cure string
}{
	{0, "PK\x03\x04", "a zip archive", cureUnpack},
	{0, "PK\x05\x06", "a zip archive", cureUnpack},
	{0, "\xfd7zXZ\x00", "xz data", "decompress it first, as with xzcat"},
	{257, "ustar\x00", "a tar archive", cureUnpack},
	{257, "ustar  \x00", "a tar archive", cureUnpack},
	{0, "7z\xbc\xaf\x27\x1c", "a 7z archive", cureUnpack},
	{0, "Rar!\x1a\x07", "a rar archive", cureUnpack},
	{0, "\xd0\xcf\x11\xe0", "an xls workbook", cureSave},
	{0, "\x1f\x8b", "gzip data", fmt.Sprintf(cureRename, ".gz")},
	{0, "\x28\xb5\x2f\xfd", "zstd data", fmt.Sprintf(cureRename, ".zst")},
	{4, "1AY&SY", "bzip2 data", fmt.Sprintf(cureRename, ".bz2")},
}

// refuseBinary fails if a file starts as an archive or a workbook does.
// Some of those hold rows that could be read, and the rest would pass for bad rows.
func refuseBinary(file string, head []byte) error {
	for _, format := range binaryFormats {
		if !bytes.HasPrefix(head[min(format.offset, len(head)):], []byte(format.magic)) {
			continue
		}
		isWorkbook := strings.EqualFold(filepath.Ext(file), ".xlsx") || bytes.Contains(head, []byte("[Content_Types].xml"))
		if isWorkbook && strings.HasPrefix(format.magic, "PK") {
			format.name, format.cure = "an xlsx workbook", cureSave
		}
		return fmt.Errorf("%s: this is %s, not text\ncure: %s", file, format.name, format.cure)
	}
	return nil
}
