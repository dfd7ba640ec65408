package jobconf

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"

	"keyroute/internal/hadoop/counter"
	"keyroute/internal/hadoop/keyfield"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/hadoop/route"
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
	// PartitionCommand, if it is set, reads a mapper's lines and prints a partition for each. Only madoop has one.
	PartitionCommand *Command
	// ReducersGiven says that the user chose the number of reducers, and did not leave it at its default.
	ReducersGiven bool

	Order           *keyfield.Spec // nil to sort keys as bytes
	ReduceSeparator string         // between key and value on a reducer's stdin; "" leaves the value out
	ReduceCut       lines.KeyCut

	Output          string
	OutputSeparator string // "" if the records have no values
	OutputSuffix    string
	LazyOutput      bool
	NullOutput      bool // the records are dropped

	Shipped        []ShippedFile
	Properties     map[string]string
	ConfFiles      []string // the paths that some properties were read from
	CounterLimits  counter.Limits
	Timeout        time.Duration
	WriteLimit     int64 // of a task on its local disk, in bytes; below 0 for none
	AnyExit        bool
	ReporterPrefix string

	// Warnings are settings that Hadoop accepts, but that are unlikely to be meant.
	Warnings []string
}

// Commands returns the commands that the job runs.
func (j *Job) Commands() []*Command {
	return slices.DeleteFunc([]*Command{j.Mapper, j.PartitionCommand, j.Combiner, j.Reducer}, func(c *Command) bool { return c == nil })
}

// NewJob checks the options and returns their job. It reads no input.
func NewJob(o Options, locate Locator) (*Job, error) {
	if len(o["input"]) == 0 {
		return nil, process.Usagef("-input is required")
	}
	j := &Job{LazyOutput: o.first("lazyOutput") != ""}
	p, err := gatherProperties(o)
	if err != nil {
		return nil, err
	}
	j.ReducersGiven = p[property.Reducers] != ""
	p.set(property.Reducers, cmp.Or(p[property.Reducers], "1"))
	j.Properties = p
	for _, location := range o.confFiles() {
		path, _ := uri.LocalPath(location) // it has been read
		j.ConfFiles = append(j.ConfFiles, path)
	}
	r := newReader(p)
	refuseOptions(o, r)
	j.applyTable(r)
	if r.err != nil {
		return nil, r.err
	}
	if j.Scheme, err = partition.SchemeOf(r.Source); err != nil {
		return nil, process.Usagef("%w", err)
	}
	if j.Output, err = uri.LocalPath(o.first("output")); err != nil {
		return nil, err
	}
	if j.Shipped, err = shipped(o, locate); err != nil {
		return nil, err
	}
	j.Input = readInput(o, r)
	j.readCommands(o, r)
	j.readOrder(r)
	j.readOutput(o, r)
	j.readKeyOnly(r)
	j.readTaskSettings(o, r)
	j.checkTypes(r)
	j.lint(o, r)
	return j, r.err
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
		c.Words[0], c.Wrapper = o.shippedName(c.Words[0]), route.WrapperOf(r.Source, role)
		j.Properties["stream."+stage+".streamprocessor"] = url.QueryEscape(text)
		return c
	}
	j.Mapper = read("mapper", "map", "IdentityMapper")
	j.Aggregate = j.Reducers > 0 && strings.EqualFold(o.first("reducer"), "aggregate")
	if j.Reducers > 0 && !j.Aggregate {
		j.Combiner = read("combiner", "combine", "IdentityReducer")
		j.Reducer = read("reducer", "reduce", "IdentityReducer")
	}
	j.ReduceSeparator = r.Separator(property.ReduceInputSeparator)
	j.ReduceCut = lines.KeyCut{Separator: r.Separator(property.ReduceOutputSeparator), Fields: int(r.number(property.ReduceKeyFields, 1, 0))}
}

func (j *Job) readOrder(r *reader) {
	var err error
	if j.Order, err = SortOrder(r.Source); err != nil {
		r.fail("%w", err)
	}
}

// KeyFieldComparator is the class that sorts by ranges of fields.
const KeyFieldComparator = libPackage + ".KeyFieldBasedComparator"

// SortOrder returns the ranges by which a job sorts its keys, or nil for the order of bytes.
func SortOrder(job property.Source) (*keyfield.Spec, error) {
	switch class := job.Word(property.Comparator); {
	case slices.Contains(keyFieldComparators, class):
		spec, err := keyfield.Parse(job(property.SortOptions), job.Separator(property.KeyFieldSeparator))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", property.SortOptions, err)
		}
		if len(spec.Ranges) > 0 {
			return &spec, nil
		}
	case class != "" && class != textComparator:
		return nil, fmt.Errorf("comparator %s %s; the known one, by its full name, is %s", class, needsJVM, KeyFieldComparator)
	}
	return nil, nil
}

func (j *Job) readOutput(o Options, r *reader) {
	switch class := cmp.Or(o.first("outputformat"), textOutput); {
	case class == textOutput:
	case class == nullOutput:
		j.NullOutput, j.LazyOutput = true, true
	case strings.Contains(class, "Multiple"):
		r.fail("-outputformat %s %s: for a folder for each key, drop it, and start the job with partitioner run --folders --", class, needsJVM)
	default:
		r.fail("-outputformat %s %s; the known ones are %s and %s", class, needsJVM, textOutput, nullOutput)
	}
	j.OutputSeparator = r.Separator(property.OutputSeparator)
	if j.NullOutput {
		return
	}
	var err error
	if j.OutputSuffix, err = OutputSuffix(r.Source); err != nil {
		r.fail("%w", err)
	}
}

func (j *Job) readTaskSettings(o Options, r *reader) {
	j.Timeout = time.Duration(min(r.number(property.Timeout, 0, 0), 1<<40)) * time.Millisecond
	j.WriteLimit = r.number(property.WriteLimit, -1, math.MinInt64)
	if r.Flag("mapreduce.map.output.compress", false) { // what that would write is not known
		j.WriteLimit = -1
	}
	j.AnyExit = !r.Flag(property.ExitIsFailure, true)
	j.ReporterPrefix = cmp.Or(r.properties[property.ReporterPrefix], "reporter:")
	site := newReader(o.siteProperties())
	// On YARN the job's master takes its limits from the site's files, so a job can only lower them.
	limit := func(name string, standard int64) int {
		bySite := site.number(name, standard, 1)
		byJob := r.number(name, bySite, 1)
		if byJob > bySite {
			j.warn("a job cannot raise %s above %d: only the cluster's mapred-site.xml can", name, bySite)
		}
		return int(min(byJob, bySite))
	}
	j.CounterLimits = counter.Limits{
		Counters:        limit(property.MaxCounters, 120),
		Groups:          limit(property.MaxGroups, 50),
		NameLength:      int(r.number(property.MaxCounterName, 64, 1)),
		GroupNameLength: int(r.number(property.MaxGroupName, 128, 1)),
		MapOnly:         j.Reducers == 0,
	}
	r.set(property.AddEnvironment, strings.Join(append([]string{"HADOOP_ROOT_LOGGER="}, o["cmdenv"]...), " "))
	j.checkVariableSizes(r)
}

func (j *Job) warn(format string, args ...any) {
	j.Warnings = append(j.Warnings, fmt.Sprintf(format, args...))
}
