package jobconf

import (
	"cmp"
	"strconv"
	"strings"

	"keyroute/internal/process"
)

// reader reads typed properties, and keeps the first error.
type reader struct {
	properties
	err error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = process.Usagef(format, args...)
	}
}

func (r *reader) word(name string) string { return strings.TrimSpace(r.properties[name]) }

func (r *reader) separator(name string) string { return cmp.Or(r.properties[name], "\t") }

// flag reads true or false. Like Hadoop, it takes anything else as unset.
func (r *reader) flag(name string, fallback bool) bool {
	if word := strings.ToLower(r.word(name)); word == "true" || word == "false" {
		return word == "true"
	}
	return fallback
}

func (r *reader) number(name string, fallback, least int64) int64 {
	if r.word(name) == "" {
		return fallback
	}
	n, err := strconv.ParseInt(r.word(name), 10, 64)
	if err != nil || n < least {
		r.fail("%s is %q, but must be a whole number, at least %d", name, r.properties[name], least)
		return fallback
	}
	return n
}
