package jobflags

import (
	"reflect"

	urfave "github.com/urfave/cli/v2"
)

// Section is a heading in the traffic job's help. The library sorts them, so they have numbers.
type Section string

// The sections.
const (
	Input        Section = "1. Input"
	KeyAndValues Section = "2. Key and values"
	BadRows      Section = "3. Bad rows"
	Output       Section = "4. Output"
	Running      Section = "5. Running"
)

// Of puts flags under the heading.
func (s Section) Of(flags ...urfave.Flag) []urfave.Flag {
	for _, flag := range flags {
		reflect.ValueOf(flag).Elem().FieldByName("Category").SetString(string(s)) // every kind of flag has it, but no method sets it
	}
	return flags
}
