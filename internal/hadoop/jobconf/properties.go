package jobconf

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"keyroute/internal/hadoop/property"
	"keyroute/internal/process"
	"keyroute/internal/text/lazy"
)

// properties are a job's settings, by their new names. None is empty.
type properties map[string]string

// Properties returns what the options set, by the current names.
func (o Options) Properties() (property.Source, error) {
	p, err := gatherProperties(o)
	return property.Of(p), err
}

// siteProperties returns what the cluster's own files set. Those of -conf are known by their names.
func (o Options) siteProperties() properties {
	files := slices.DeleteFunc(slices.Clone(o["conf"]), func(file string) bool { return !strings.HasSuffix(file, "-site.xml") })
	p, _ := gatherProperties(Options{"conf": files}) // they have been read before
	return p
}

// confFiles returns the locations of the files of properties, the weakest first.
func (o Options) confFiles() []string {
	if extra := o.first("additionalconfspec"); extra != "" {
		return append(slices.Clip(o["conf"]), extra)
	}
	return o["conf"]
}

// gatherProperties applies each source of properties, the weakest first.
func gatherProperties(o Options) (properties, error) {
	p := properties{property.Timeout: "600000", property.JobName: "streamjob"}
	final := map[string]bool{}
	for _, file := range o.confFiles() {
		if err := p.mergeFile(file, final); err != nil {
			return nil, err
		}
	}
	p.define(o["D"])
	for _, setting := range o["jobconf"] {
		p.assign(setting)
	}
	for option, names := range map[string][]string{
		"numReduceTasks": {property.Reducers},
		"partitioner":    {property.Partitioner},
		"fs":             {property.DefaultFS},
		"io":             ioProperties,
	} {
		for _, name := range names {
			p.set(name, cmp.Or(o.first(option), p[name]))
		}
	}
	if class, settings, _ := strings.Cut(o.first("inputreader"), ","); class != "" {
		p[property.RecordReader] = class
		for setting := range strings.SplitSeq(settings, ",") {
			p.assign("stream.recordreader." + setting)
		}
	}
	if o.first("reducer") == "NONE" {
		p[property.Reducers] = "0"
	}
	if err := p.checkCharacters(o); err != nil {
		return nil, err
	}
	return p, p.expand()
}

// checkCharacters refuses what Hadoop could not write to the XML file that carries a job to its tasks.
func (p properties) checkCharacters(o Options) error {
	settings := slices.Concat(o["cmdenv"], o["input"], o["output"])
	for _, name := range slices.Sorted(maps.Keys(p)) {
		settings = append(settings, name+"="+p[name])
	}
	notInXML := func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff }
	for _, setting := range settings {
		if strings.ContainsFunc(setting, notInXML) {
			return process.Usagef("%q holds a control character, and Hadoop fails on one in a job's settings: "+
				"for a separator, have the commands turn it into a tab and back, as with tr", setting)
		}
	}
	return nil
}

// define adds the settings of -D. The last value of a name counts, and a new name
// beats its old name in either order.
func (p properties) define(settings []string) {
	for _, wantOld := range []bool{true, false} {
		for _, setting := range settings {
			name, _, _ := strings.Cut(setting, "=")
			if isOld := newName(name) != name; isOld == wantOld {
				p.assign(setting)
			}
		}
	}
}

// assign applies NAME=VALUE. Hadoop passes over a setting without the =.
func (p properties) assign(setting string) {
	if name, value, ok := strings.Cut(setting, "="); ok {
		name = strings.TrimSpace(name)
		p.set(newName(name), value)
	}
}

func (p properties) set(name, value string) {
	p[name] = value
	if value == "" {
		delete(p, name)
	}
}

var reference = lazy.Regexp(`\$\{([^}$ ]+)\}`)

// expand replaces ${name} by that property, and ${env.NAME} by that variable.
// It expands every value that it can, even if it returns an error.
func (p properties) expand() (err error) {
	var raw properties
	for name, value := range p {
		if !strings.Contains(value, "${") {
			continue
		}
		if raw == nil {
			raw = maps.Clone(p)
		}
		var ok bool
		if p[name], ok = raw.expandValue(value); !ok {
			err = fmt.Errorf("property %s takes more than %d steps to expand: do properties refer to each other?", name, maxExpansions)
		}
	}
	return err
}

const maxExpansions = 20 // of one value, in Hadoop

// expandValue stops at the first unknown name, as Hadoop does. A task may know that name later.
func (p properties) expandValue(value string) (expanded string, ok bool) {
	for step := 0; strings.Contains(value, "${"); step++ {
		match := reference().FindStringSubmatch(value)
		if match == nil {
			break
		}
		replacement := p.lookUp(match[1])
		if replacement == "" || strings.Contains(replacement, match[0]) {
			break
		}
		if step == maxExpansions {
			return value, false
		}
		value = strings.Replace(value, match[0], replacement, 1)
	}
	return value, true
}

func (p properties) lookUp(name string) string {
	if variable, ok := strings.CutPrefix(name, "env."); ok {
		variable, fallback, _ := strings.Cut(variable, "-")
		return cmp.Or(os.Getenv(strings.TrimSuffix(variable, ":")), fallback)
	}
	if name == "user.name" {
		return os.Getenv("USER")
	}
	name = newName(name)
	if name == property.Reducers {
		return cmp.Or(p[name], "1")
	}
	return p[name]
}

// reader reads typed properties, and keeps the first error.
type reader struct {
	properties
	property.Source
	err error
}

func newReader(p properties) *reader { return &reader{properties: p, Source: property.Of(p)} }

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = process.Usagef(format, args...)
	}
}

func (r *reader) number(name string, fallback, least int64) int64 {
	if r.Word(name) == "" {
		return fallback
	}
	n, err := strconv.ParseInt(r.Word(name), 10, 64)
	if err != nil || n < least {
		r.fail("%s is %q, but must be a whole number, at least %d", name, r.properties[name], least)
		return fallback
	}
	return n
}
