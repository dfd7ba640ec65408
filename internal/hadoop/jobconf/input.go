package jobconf

import (
	"cmp"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/glob"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/hadoop/uri"
)

// HDFSBlockSize is the size of a file's blocks, unless it was stored with another.
// A job's dfs.blocksize is for the files that it writes, so that does not split its input.
const HDFSBlockSize = 128 << 20

// Input says what a job reads, and how its records reach the mapper.
type Input struct {
	Patterns  []string
	Recursive bool
	// ForeignCodecs are the listed classes that only Hadoop has, by the suffix that they read.
	ForeignCodecs map[string]string

	// Delimiter, if it is set, ends a record in place of a line end.
	Delimiter string
	// Begin and End, if they are set, enclose each record of XML. Such a record is all key.
	Begin, End string

	// KeySeparator cuts a line into key and value. Without one, the key is the line's offset.
	KeySeparator           string
	IgnoreKey, IgnoreValue bool
	MapSeparator           string // between key and value on a mapper's stdin

	Maps, MinSplit, BlockSize int64
	LinesPerMap               int   // 0 to split by size
	Combine                   bool  // a split may hold several files
	MaxCombined               int64 // the size at which such a split is full; 0 for none
}

// HasLongRecords reports whether a record may have several lines.
func (in *Input) HasLongRecords() bool { return in.Delimiter != "" || in.Begin != "" }

// Many sites list these codecs, and few jobs read their files.
var lzoSuffixes = map[string]string{"LzoCodec": ".lzo_deflate", "LzopCodec": ".lzo"}

func readInput(o Options, r *reader) Input {
	in := Input{
		MapSeparator:  r.Separator(property.MapInputSeparator),
		ForeignCodecs: map[string]string{},
		Patterns:      o["input"],
		Recursive:     r.Flag(property.Recursive, false),
		Maps:          max(r.number(property.Maps, 2, 0), 1),
		MinSplit:      r.number(property.MinSplit, 1, 0),
		BlockSize:     r.number(property.LocalBlockSize, HDFSBlockSize, 1),
	}
	class := cmp.Or(o.first("inputformat"), "TextInputFormat")
	if o.first("inputreader") != "" && (o.first("inputformat") == "" || strings.HasSuffix(class, "KeyValueTextInputFormat")) {
		class = streamFormat
	}
	switch class {
	case "TextInputFormat", mapredPackage + ".TextInputFormat":
		in.IgnoreKey, in.Delimiter = true, r.properties[property.RecordDelimiter]
	case "StreamInputFormat", streamFormat:
		in.readMarks(r)
	case "KeyValueTextInputFormat", mapredPackage + ".KeyValueTextInputFormat":
		// Hadoop keeps the low byte of the first character.
		first := []rune(r.Separator(property.KeyValueSeparator))[0]
		in.KeySeparator = string([]byte{byte(first)})
	case nLineFormat:
		in.LinesPerMap = int(r.number(property.LinesPerMap, 1, 1))
	case combineFormat:
		in.Combine, in.Delimiter = true, r.properties[property.RecordDelimiter]
		in.MaxCombined = r.number(property.MaxSplit, 0, 0)
	default:
		r.fail("-inputformat %s %s; the known ones are TextInputFormat, KeyValueTextInputFormat, %s and %s", class, needsJVM, nLineFormat, combineFormat)
	}
	in.IgnoreKey = r.Flag(property.IgnoreKey, in.IgnoreKey)

	// A codec that localrun lacks would claim files that it reads as plain text.
	for class := range strings.SplitSeq(r.Word(property.Codecs), ",") {
		class = strings.TrimSpace(class)
		if suffix := lzoSuffixes[class[strings.LastIndex(class, ".")+1:]]; suffix != "" {
			in.ForeignCodecs[suffix] = class
		} else if class != "" {
			if _, err := codecSuffix(property.Codecs, class); err != nil {
				r.fail("%w", err)
			}
		}
	}
	if in.Begin != "" {
		class = streamFormat
	} else if !strings.Contains(class, ".") {
		class = mapredPackage + "." + class
	}
	r.set(property.InputFormat, class)
	r.set(property.InputDir, in.InputDir(localURI))
	return in
}

// readMarks reads the settings of Streaming's own record reader.
func (in *Input) readMarks(r *reader) {
	const xmlReader = "StreamXmlRecordReader"
	class := r.Word(property.RecordReader)
	if class != xmlReader && class != streamPackage+"."+xmlReader {
		r.fail("the record reader %q %s; the known one is %s", class, needsJVM, xmlReader)
	}
	r.set(property.RecordReader, streamPackage+"."+xmlReader)
	in.Begin, in.End = r.properties[property.RecordBegin], r.properties[property.RecordEnd]
	if in.Begin == "" || in.End == "" {
		r.fail("%s needs both its marks, as in -inputreader '%[1]s,begin=<page>,end=</page>'", xmlReader)
	}
}

// InputDir returns the input patterns as tasks see them: one list, of what qualify makes of each.
func (in *Input) InputDir(qualify func(pattern string) string) string {
	escape := strings.NewReplacer(`\`, `\\`, ",", `\,`)
	var uris []string
	for _, pattern := range glob.CutList(strings.Join(in.Patterns, ",")) {
		uris = append(uris, escape.Replace(qualify(pattern)))
	}
	return strings.Join(uris, ",")
}

func localURI(location string) string {
	path, err := uri.LocalPath(location)
	if err == nil {
		path, err = fspath.Absolute(path)
	}
	if err != nil {
		return location
	}
	return "file:" + path
}
