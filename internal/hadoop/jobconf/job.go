package jobconf

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"keyroute/internal/hadoop/keyfield"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/hadoop/uri"
	"keyroute/internal/process"
	"keyroute/internal/text/lines"
)

// Job is a Streaming job that localrun can run.
type Job struct {
	Input
	partition.Scheme

	// A nil command is the identity.
	Mapper, Combiner, Reducer *Command
	Aggregate                 bool
	// ReducersGiven says that the user chose the number of reducers, and did not leave it at its default.
	ReducersGiven bool

	Order           *keyfield.Spec // nil to sort keys as bytes
	ReduceSeparator string         // between key and value on a reducer's stdin
	ReduceCut       lines.KeyCut

	Output          string
	OutputSeparator string
	OutputSuffix    string
	LazyOutput      bool

	Shipped           []ShippedFile
	Properties        map[string]string
	MapEnv, ReduceEnv []string // set before the properties
	CommandEnv        []string // set after them
	Timeout           time.Duration
	AnyExit           bool
	ReporterPrefix    string

	// Warnings are settings that Hadoop accepts, but that are unlikely to be meant.
	Warnings []string
}

// Commands returns the commands that the job runs.
func (j *Job) Commands() []*Command {
	return slices.DeleteFunc([]*Command{j.Mapper, j.Combiner, j.Reducer}, func(c *Command) bool { return c == nil })
}

// NewJob checks the options and returns their job. It reads no input.
func NewJob(o Options) (*Job, error) {
	if len(o["input"]) == 0 {
		return nil, process.Usagef("-input is required")
	}
	j := &Job{LazyOutput: o.first("lazyOutput") != ""}
	p, err := gatherProperties(o)
	if err != nil {
		return nil, err
	}
	j.ReducersGiven = p[partition.ReducersProperty] != ""
	p.set(partition.ReducersProperty, cmp.Or(p[partition.ReducersProperty], "1"))
	j.Properties = p
	r := &reader{properties: p}
	refuseForeign(o, r)
	if r.err != nil {
		return nil, r.err
	}
	if j.Scheme, err = partition.SchemeOf(func(name string) string { return p[name] }); err != nil {
		return nil, process.Usagef("%w", err)
	}
	if j.Output, err = uri.LocalPath(o.first("output")); err != nil {
		return nil, err
	}
	if j.Shipped, err = shipped(o); err != nil {
		return nil, err
	}
	j.Input = readInput(o, r)
	j.readCommands(o, r)
	j.readOrder(r)
	j.readOutput(r)
	j.readTaskSettings(r)
	j.checkKeyTypes(r)
	j.lint(o, r)
	return j, r.err
}

// gatherProperties applies each source of properties, the weakest first.
func gatherProperties(o Options) (properties, error) {
	p := properties{timeoutProperty: "600000", nameProperty: "streamjob"}
	final := map[string]bool{}
	for _, file := range slices.Concat(o["conf"], o["additionalconfspec"]) {
		if err := p.mergeFile(file, final); err != nil {
			return nil, err
		}
	}
	p.define(o["D"])
	for _, setting := range o["jobconf"] {
		p.assign(setting)
	}
	for option, name := range map[string]string{"numReduceTasks": partition.ReducersProperty, "partitioner": partition.ClassProperty, "fs": fileSystemProperty} {
		p.set(name, cmp.Or(o.first(option), p[name]))
	}
	if o.first("reducer") == "NONE" {
		p[partition.ReducersProperty] = "0"
	}
	p.set(addEnvProperty, strings.TrimSpace(p[addEnvProperty]+" "+strings.Join(o["cmdenv"], " ")))
	return p, p.expand()
}

func (j *Job) readCommands(o Options, r *reader) {
	read := func(role, stage, identity string) *Command {
		text := o.first(role)
		if len(o[role]) == 0 || text == libPackage+"."+identity {
			return nil
		}
		c := newCommand(role, text)
		if len(c.Words) == 0 {
			r.fail("-%s is empty", role)
			return nil
		}
		c.Words[0] = o.shippedName(c.Words[0])
		j.Properties["stream."+stage+".streamprocessor"] = url.QueryEscape(text)
		return c
	}
	j.Mapper = read("mapper", "map", "IdentityMapper")
	if j.Aggregate = j.Reducers > 0 && strings.EqualFold(o.first("reducer"), "aggregate"); j.Reducers > 0 && !j.Aggregate {
		j.Combiner = read("combiner", "combine", "IdentityReducer")
		j.Reducer = read("reducer", "reduce", "IdentityReducer")
	}
	j.ReduceSeparator = r.separator(reduceInputProperty)
	j.ReduceCut = lines.KeyCut{Separator: r.separator(reduceOutputProperty), Fields: int(r.number(reduceKeyFieldsProperty, 1, 0))}
}

func (j *Job) readOrder(r *reader) {
	switch class := r.word(comparatorProperty); {
	case slices.Contains(keyFieldComparators, class):
		spec, err := keyfield.Parse(r.properties[sortOptionsProperty], r.separator(partition.SeparatorProperty))
		if err != nil {
			r.fail("%s: %w", sortOptionsProperty, err)
		} else if len(spec.Ranges) > 0 {
			j.Order = &spec
		}
	case class != "" && class != textComparator:
		r.fail("comparator %s %s; the known one, by its full name, is %s", class, needsJVM, keyFieldComparators[0])
	}
}

func (j *Job) readOutput(r *reader) {
	j.OutputSeparator = r.separator(outputSeparatorProperty)
	if r.flag(compressProperty, false) {
		class := cmp.Or(r.word(codecProperty), codecPackage+"DefaultCodec")
		name, known := strings.CutPrefix(class, codecPackage)
		if j.OutputSuffix = codecSuffixes[name]; !known || j.OutputSuffix == "" {
			r.fail("codec %s %s; the known ones are DefaultCodec, GzipCodec, BZip2Codec and ZStandardCodec, after %s", class, needsJVM, codecPackage)
		}
	}
}

func (j *Job) readTaskSettings(r *reader) {
	j.Timeout = time.Duration(min(r.number(timeoutProperty, 0, 0), 1<<40)) * time.Millisecond
	j.AnyExit = !r.flag(exitProperty, true)
	j.ReporterPrefix = cmp.Or(r.properties[reporterProperty], "reporter:")
	variables := func(list, separator string) []string {
		return slices.DeleteFunc(strings.Split(list, separator), func(v string) bool { return strings.Index(v, "=") < 1 })
	}
	j.CommandEnv = variables(r.properties[addEnvProperty], " ")
	j.MapEnv = variables(cmp.Or(r.word(mapEnvProperty), r.word(childEnvProperty)), ",")
	j.ReduceEnv = variables(cmp.Or(r.word(reduceEnvProperty), r.word(childEnvProperty)), ",")
}

// checkKeyTypes refuses the jobs without a mapper command that Hadoop ends with a type mismatch.
func (j *Job) checkKeyTypes(r *reader) {
	switch {
	case j.Mapper != nil || j.Reducers == 0:
	case j.KeySeparator != "" && j.Reducer == nil:
		r.fail("with no mapper command, Hadoop sorts text keys only for a reducer command: add -mapper cat")
	case j.KeySeparator == "" && (j.Reducer != nil || j.Combiner != nil || j.Aggregate || j.Order != nil):
		r.fail("with no mapper command, the keys are byte offsets, which Hadoop cannot give to a reducer, combiner or comparator of text: add -mapper cat")
	}
}

func (j *Job) warn(format string, args ...any) {
	j.Warnings = append(j.Warnings, fmt.Sprintf(format, args...))
}
