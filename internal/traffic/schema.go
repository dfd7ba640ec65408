package traffic

import (
	"cmp"
	"fmt"
	"strings"

	"keyroute/internal/traffic/rows"
)

// Schema names the columns of mapper's lines.
//
// A plain line is a key and its sums. Any other ends with a tag, from which reducer
// learns the schema, so that it needs no flags to match mapper's:
//
//	#phone,day|up,down|rows
type Schema struct {
	keys, values []string
	counted      bool // a count of rows follows the values
	tagged       bool
}

const (
	tagMark   = '#'
	countName = "rows"
)

// plainSchema returns the schema of lines without a tag.
func plainSchema(width int) Schema {
	s := Schema{keys: []string{"key"}, values: []string{"up", "down"}}
	if width != len(s.values) {
		s.values = nil
		for i := range width {
			s.values = append(s.values, fmt.Sprint("value", i+1))
		}
	}
	return s
}

// SchemaOf returns the schema of the rows that some options give.
// Its names come from the flags alone, because files may have different headers.
func SchemaOf(o *rows.Options) Schema {
	values := o.Width()
	if o.Count {
		values--
	}
	s := plainSchema(values)
	if len(o.Keys) <= 1 && o.Per == "" && !o.Count && o.ByGroup == nil {
		return s
	}
	s.counted, s.tagged = o.Count, true
	if !o.TextKey {
		s.keys[0] = "phone"
	}
	for i := 1; i < len(o.Keys); i++ {
		s.keys = append(s.keys, fmt.Sprint("key", i+1))
	}
	useNames(s.keys, o.Keys)
	useNames(s.values, o.Values)
	if o.ByGroup != nil {
		s.keys[0] = "group"
	}
	if o.Per != "" {
		s.keys = append(s.keys, string(o.Per))
	}
	return s
}

func useNames(names []string, columns []rows.Column) {
	for i, column := range columns {
		names[i] = cmp.Or(rows.CellText(strings.ReplaceAll(column.Name, "|", " ")), names[i])
	}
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
		tag += "|" + countName
	}
	return "\t" + tag
}

// parseTag reads a tag without its tab.
func parseTag(tag string) (s Schema, ok bool) {
	sections := strings.Split(tag[1:], "|")
	if len(sections) < 2 {
		return s, false
	}
	s = Schema{keys: strings.Split(sections[0], ","), values: strings.Split(sections[1], ","), counted: len(sections) > 2, tagged: true}
	return s, s.tag() == "\t"+tag
}
