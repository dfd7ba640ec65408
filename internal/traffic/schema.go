package traffic

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"keyroute/internal/text/decimal"
	"keyroute/internal/traffic/rows"
)

// Schema names the columns of mapper's lines.
//
// A plain line is a key and its sums. Any other ends with a tag, from which reducer
// learns the schema, so that it needs no flags to match mapper's:
//
//	#phone,day|up,down|rows|decimals=2
//
// With decimals, the lines have whole numbers of the smallest unit.
type Schema struct {
	keys, values []string
	counted      bool // a count of rows follows the values
	decimals     int
	tagged       bool
}

const (
	tagMark      = '#'
	decimalsMark = "decimals="
)

// plainSchema returns the schema of lines without a tag.
func plainSchema(width int) (s Schema) {
	s.keys, s.values = rows.PlainNames(width)
	return s
}

// SchemaOf returns the schema of the rows that some options give.
func SchemaOf(o *rows.Options) Schema {
	s := Schema{counted: o.Count, decimals: o.Decimals, tagged: !o.IsPlain()}
	s.keys, s.values = o.ReportNames()
	return s
}

// Values returns the number of values, without the count.
func (s *Schema) Values() int { return len(s.values) }

// width returns the number of sums in a line.
func (s *Schema) width() int {
	if s.counted {
		return len(s.values) + 1
	}
	return len(s.values)
}

// tag returns the last column of a line with the tab before it, or "" for a plain line.
func (s *Schema) tag() string {
	if !s.tagged {
		return ""
	}
	tag := string(tagMark) + strings.Join(s.keys, ",") + "|" + strings.Join(s.values, ",")
	if s.counted {
		tag += "|" + rows.CountName
	}
	if s.decimals > 0 {
		tag += fmt.Sprint("|", decimalsMark, s.decimals)
	}
	return "\t" + tag
}

// parseTag reads a tag without its tab.
func parseTag(tag string) (s Schema, ok bool) {
	sections := strings.Split(tag[1:], "|")
	if len(sections) < 2 {
		return s, false
	}
	s = Schema{keys: strings.Split(sections[0], ","), values: strings.Split(sections[1], ","), tagged: true}
	s.counted = slices.Contains(sections[2:], rows.CountName)
	s.decimals, _ = strconv.Atoi(strings.TrimPrefix(sections[len(sections)-1], decimalsMark)) // if that is wrong, the tags differ
	if len(sections) == 2 {
		s.decimals = 0
	}
	return s, s.tag() == "\t"+tag && s.decimals <= decimal.MaxPlaces
}
