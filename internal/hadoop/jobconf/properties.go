package jobconf

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"regexp"
	"strconv"
	"strings"

	"keyroute/internal/hadoop/partition"
	"keyroute/internal/hadoop/uri"
	"keyroute/internal/process"
)

// The properties that localrun acts on, besides those in package partition.
const (
	mapsProperty            = "mapreduce.job.maps"
	nameProperty            = "mapreduce.job.name"
	timeoutProperty         = "mapreduce.task.timeout"
	comparatorProperty      = "mapreduce.job.output.key.comparator.class"
	sortOptionsProperty     = "mapreduce.partition.keycomparator.options"
	outputSeparatorProperty = "mapreduce.output.textoutputformat.separator"
	compressProperty        = "mapreduce.output.fileoutputformat.compress"
	codecProperty           = "mapreduce.output.fileoutputformat.compress.codec"
	RecursiveProperty       = "mapreduce.input.fileinputformat.input.dir.recursive"
	MinSplitProperty        = "mapreduce.input.fileinputformat.split.minsize"
	blockSizeProperty       = "dfs.blocksize"
	localBlockProperty      = "fs.local.block.size"
	keyValueProperty        = "mapreduce.input.keyvaluelinerecordreader.key.value.separator"
	LinesPerMapProperty     = "mapreduce.input.lineinputformat.linespermap"
	ignoreKeyProperty       = "stream.map.input.ignoreKey"
	mapInputProperty        = "stream.map.input.field.separator"
	reduceInputProperty     = "stream.reduce.input.field.separator"
	reduceOutputProperty    = "stream.reduce.output.field.separator"
	reduceKeyFieldsProperty = "stream.num.reduce.output.key.fields"
	exitProperty            = "stream.non.zero.exit.is.failure"
	reporterProperty        = "stream.stderr.reporter.prefix"
	addEnvProperty          = "stream.addenvironment"
	mapEnvProperty          = "mapreduce.map.env"
	reduceEnvProperty       = "mapreduce.reduce.env"
	childEnvProperty        = "mapred.child.env"
	groupingProperty        = "mapreduce.job.output.group.comparator.class"
	fileSystemProperty      = "fs.defaultFS"
)

// newNames maps each old property name to today's.
var newNames = map[string]string{
	"mapred.reduce.tasks":                  partition.ReducersProperty,
	"mapred.map.tasks":                     mapsProperty,
	"mapred.job.name":                      nameProperty,
	"mapred.task.timeout":                  timeoutProperty,
	"mapred.text.key.partitioner.options":  partition.OptionsProperty,
	"mapred.text.key.comparator.options":   sortOptionsProperty,
	"mapred.output.key.comparator.class":   comparatorProperty,
	"mapred.output.value.groupfn.class":    groupingProperty,
	"map.output.key.field.separator":       partition.SeparatorProperty,
	"mapred.textoutputformat.separator":    outputSeparatorProperty,
	"mapred.output.compress":               compressProperty,
	"mapred.output.compression.codec":      codecProperty,
	"mapred.input.dir.recursive":           RecursiveProperty,
	"mapred.min.split.size":                MinSplitProperty,
	"key.value.separator.in.input.line":    keyValueProperty,
	"mapred.line.input.format.linespermap": LinesPerMapProperty,
	"mapred.map.child.env":                 mapEnvProperty,
	"mapred.reduce.child.env":              reduceEnvProperty,
	"dfs.block.size":                       blockSizeProperty,
	"fs.default.name":                      fileSystemProperty,
}

// properties are a job's settings, by their new names. None is empty.
type properties map[string]string

// define adds the settings of -D. The last value of a name counts, and a new name
// beats its old name in either order.
func (p properties) define(settings []string) {
	for _, wantOld := range []bool{true, false} {
		for _, setting := range settings {
			name, _, _ := strings.Cut(setting, "=")
			if _, isOld := newNames[name]; isOld == wantOld {
				p.assign(setting)
			}
		}
	}
}

// assign applies NAME=VALUE. Hadoop passes over a setting without the =.
func (p properties) assign(setting string) {
	if name, value, ok := strings.Cut(setting, "="); ok {
		name = strings.TrimSpace(name)
		p.set(cmp.Or(newNames[name], name), value)
	}
}

func (p properties) set(name, value string) {
	if p[name] = value; value == "" {
		delete(p, name)
	}
}

// mergeFile adds a configuration file, except for the properties that an earlier one made final.
func (p properties) mergeFile(location string, final map[string]bool) error {
	path, err := uri.LocalPath(location)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("-conf: %w", err)
	}
	var conf struct {
		XMLName    xml.Name   `xml:"configuration"`
		Includes   []struct{} `xml:"include"`
		Properties []struct {
			Name      string `xml:"name"`
			Value     string `xml:"value"`
			Final     string `xml:"final"`
			NameAttr  string `xml:"name,attr"`
			ValueAttr string `xml:"value,attr"`
		} `xml:"property"`
	}
	if err := xml.Unmarshal(text, &conf); err != nil {
		return fmt.Errorf("-conf %s is not a Hadoop configuration file: %w", path, err)
	}
	if len(conf.Includes) > 0 {
		return fmt.Errorf("-conf %s uses xi:include: pass each file with a -conf of its own", path)
	}
	for _, e := range conf.Properties {
		name := strings.TrimSpace(cmp.Or(e.Name, e.NameAttr))
		if name = cmp.Or(newNames[name], name); !final[name] {
			p.set(name, cmp.Or(e.Value, e.ValueAttr))
			final[name] = e.Final == "true"
		}
	}
	return nil
}

// expand replaces ${name} by that property, and ${env.NAME} by that variable. Unknown names stay.
func (p properties) expand() error {
	const maxSteps = 20 // Hadoop's
	var reference *regexp.Regexp
	raw := maps.Clone(p)
	for name, value := range raw {
		for step := 0; strings.Contains(value, "${"); step++ {
			if reference == nil {
				reference = regexp.MustCompile(`\$\{([^}$ ]+)\}`)
			}
			match := reference.FindStringSubmatch(value)
			if match == nil {
				break
			}
			replacement := raw.lookUp(match[1])
			if replacement == "" || strings.Contains(replacement, match[0]) {
				break
			}
			if step == maxSteps {
				return fmt.Errorf("property %s takes more than %d steps to expand: do properties refer to each other?", name, maxSteps)
			}
			value = strings.Replace(value, match[0], replacement, 1)
		}
		p[name] = value
	}
	return nil
}

func (p properties) lookUp(name string) string {
	if variable, ok := strings.CutPrefix(name, "env."); ok {
		variable, fallback, _ := strings.Cut(variable, "-")
		return cmp.Or(os.Getenv(strings.TrimSuffix(variable, ":")), fallback)
	}
	if name == "user.name" {
		return os.Getenv("USER")
	}
	name = cmp.Or(newNames[name], name)
	if name == partition.ReducersProperty {
		return cmp.Or(p[name], "1")
	}
	return p[name]
}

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
	text, shift := strings.ToLower(r.word(name)), 0
	if text == "" {
		return fallback
	}
	if unit := strings.IndexByte("kmg", text[len(text)-1]); unit >= 0 && name == blockSizeProperty {
		text, shift = text[:len(text)-1], 10*(unit+1)
	}
	n, err := strconv.ParseInt(text, 10, 64-shift)
	if err != nil || n < least {
		r.fail("%s is %q, but must be a whole number, at least %d", name, r.properties[name], least)
		return fallback
	}
	return n << shift
}
