package partition

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"keyroute/internal/hadoop/keyfield"
	"keyroute/internal/text/lines"
)

// The job properties and classes that decide where a mapper's line goes.
const (
	ReducersProperty     = "mapreduce.job.reduces"
	KeyFieldsProperty    = "stream.num.map.output.key.fields"
	KeySeparatorProperty = "stream.map.output.field.separator"
	ClassProperty        = "mapred.partitioner.class"
	OptionsProperty      = "mapreduce.partition.keypartitioner.options"
	LeadingProperty      = "num.key.fields.for.partition"
	SeparatorProperty    = "mapreduce.map.output.key.field.separator"

	HashClass     = "org.apache.hadoop.mapred.lib.HashPartitioner"
	KeyFieldClass = "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"
)

// Scheme is how a Streaming job cuts its mappers' lines and spreads the keys.
// localrun builds it to run a job, and mapper to check the job that it is in.
type Scheme struct {
	Reducers int
	Cut      lines.KeyCut
	Fields   *keyfield.Spec // nil under HashPartitioner
}

// SchemeOf reads a job's scheme from its properties; get returns "" for an unset one.
func SchemeOf(get func(property string) string) (s Scheme, err error) {
	number := func(property, fallback string, least, most int) int {
		text := cmp.Or(strings.TrimSpace(get(property)), fallback)
		n, parseErr := strconv.Atoi(text)
		if err == nil && (parseErr != nil || n < least || n > most) {
			err = fmt.Errorf("%s is %q, but must be a whole number from %d to %d", property, text, least, most)
		}
		return n
	}
	s.Reducers = number(ReducersProperty, "1", 0, Max)
	s.Cut = lines.KeyCut{Separator: cmp.Or(get(KeySeparatorProperty), "\t"), Fields: number(KeyFieldsProperty, "1", 0, 1<<30)}
	options := get(OptionsProperty)
	if get(LeadingProperty) != "" {
		options = ""
		if number(LeadingProperty, "", 0, 1<<30) > 0 {
			options = "-k1," + strings.TrimSpace(get(LeadingProperty))
		}
	}
	if err != nil {
		return s, err
	}
	switch class := strings.TrimSpace(get(ClassProperty)); class {
	case "", HashClass:
	case KeyFieldClass:
		spec, err := keyfield.Parse(options, cmp.Or(get(SeparatorProperty), "\t"))
		if err != nil {
			return s, fmt.Errorf("%s: %w", OptionsProperty, err)
		}
		s.Fields = &spec
	default:
		return s, ForeignClassError(class)
	}
	return s, nil
}

// ForeignClassError names a partitioner that only a JVM can run.
type ForeignClassError string

func (e ForeignClassError) Error() string {
	for _, class := range []string{HashClass, KeyFieldClass} {
		if strings.HasSuffix(class, "."+string(e)) {
			return fmt.Sprintf("Hadoop knows the partitioner %s only by its full name, %s", string(e), class)
		}
	}
	return fmt.Sprintf("partitioner %s needs a JVM; the known ones are %s and %s", string(e), HashClass, KeyFieldClass)
}

// Func returns the scheme's partitioner.
func (s Scheme) Func() Func {
	if s.Fields == nil || s.Reducers == 1 {
		return Hash(s.Reducers)
	}
	return KeyField(*s.Fields, s.Reducers)
}
