package diagnose

import (
	"bytes"
	"fmt"
	"strings"

	"keyroute/internal/hadoop/property"
	"keyroute/internal/hadoop/route"
)

// This file explains data that a job reads, or cuts, otherwise than its author meant.

// NotText warns of a file whose first bytes show a format that Hadoop will read as lines all the same, or returns "".
func NotText(path string, start []byte) string {
	var format, cure string
	switch version, isSequenceFile := bytes.CutPrefix(start, []byte("SEQ")); {
	case isSequenceFile && len(version) > 0 && version[0] <= 6:
		format, cure = "a SequenceFile", "turn it into text with a real Hadoop's fs -text"
	case bytes.HasPrefix(start, []byte("\x89LZO\x00")) || strings.HasSuffix(path, ".lzo_deflate"):
		format, cure = "compressed with LZO", "decompress it first"
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		format, cure = "a zip archive", "unpack it first"
	case bytes.HasPrefix(start, []byte("\x1f\x8b\x08")):
		format, cure = "compressed with gzip", "end its name in .gz"
	default:
		return ""
	}
	return fmt.Sprintf("%s is %s, but the mapper gets its bytes as lines of text: %s", path, format, cure)
}

// CombinerCut explains a combiner whose lines are cut at another key than the mapper's, or returns "".
func (j *Job) CombinerCut() string {
	const cause = "Hadoop cuts a combiner's lines as it cuts a reducer's, which is not at the mapper's key, so records of one key may not meet: "
	switch {
	case j.Combiner == nil || j.Mapper == nil || j.ReduceCut.Separator == route.KeyEnd:
		return ""
	case max(j.Cut.Fields, 1) != max(j.ReduceCut.Fields, 1):
		return fmt.Sprintf("%spass -D %s=%d", cause, property.ReduceKeyFields, max(j.Cut.Fields, 1))
	case j.Cut.Separator != j.ReduceCut.Separator && j.ReduceSeparator != j.ReduceCut.Separator:
		return fmt.Sprintf("%sset %s to %q", cause, property.ReduceOutputSeparator, j.ReduceSeparator)
	}
	return ""
}
