// Package rewrite rewrites an ordinary Streaming command so that its keys follow routes.
//
// The mapper is wrapped in route, which glues a route to each key, and the stock partitioner
// hashes just that. The combiner and reducer are wrapped in unroute. All keys of a
// partition have the same route, so it changes neither their order nor their groups.
package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/keyfield"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/hadoop/program"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/hadoop/route"
	"keyroute/internal/process"
	"keyroute/internal/routing/rules"
	"keyroute/internal/text/quote"
)

// Routing says where a job's keys go.
type Routing struct {
	Rules    string       // a built-in name or a file; "" if the mapper numbers its lines
	Loaded   *rules.Rules // those rules
	Reducers int          // 0 leaves the keys to the job's own partitioner
	Folders  bool         // each line's first field names its folder
	Names    bool         // each file has the name of its group
	Binary   string       // the partitioner to ship; "" for this one
}

func (r Routing) routes() bool { return r.Reducers > 0 }
func (r Routing) writes() bool { return r.Folders || r.Names }

// Command returns the command that runs the job with that routing. notes say which of its own settings were replaced.
func Command(routing Routing, command []string) (rewritten, notes []string, err error) {
	line, err := jobconf.ParseCommandLine(command)
	if err != nil {
		return nil, nil, err
	}
	properties, err := line.Options.Properties()
	if err != nil {
		return nil, nil, err
	}
	j := &job{Routing: routing, line: line, properties: properties}
	steps := []func() error{j.refuseInexact, j.refuseOtherOrder, j.refuseUnwritable, j.ship, j.moveSortRanges, j.setPartitioner}
	if !routing.routes() {
		steps = []func() error{j.refuseUnwritable, j.ship}
	}
	for _, step := range append(steps, j.setCommitter, j.keepOutputCut, j.wrapCommands) {
		if err := step(); err != nil {
			return nil, nil, err
		}
	}
	return line.Words(), j.notes, nil
}

// job is a command that is being rewritten.
type job struct {
	Routing
	line       *jobconf.CommandLine
	properties property.Source // as the user set them
	notes      []string

	program, rules string   // as a task names them
	wrapperFlags   []string // for every wrapper
	combinerFlags  []string
	wrappers       []string // for property.Wrappers
}

// change sets a property for Hadoop. The user's commands still find the old value in their environment.
func (j *job) change(propertyName, value string) {
	if old := j.properties(propertyName); old != value {
		j.line.Set(propertyName, value)
		j.wrapperFlags = append(j.wrapperFlags, "--env", quote.Escape(property.EnvName(propertyName)+"="+old))
	}
}

// moveSortRanges moves the comparator's positions in the first field past the route.
func (j *job) moveSortRanges() error {
	spec, err := keyfield.Parse(j.properties(property.SortOptions), "\t")
	if err != nil {
		return fmt.Errorf("%s: %w", property.SortOptions, err)
	}
	var moved []string
	for _, r := range spec.Ranges {
		if r.StartField == 1 {
			r.StartChar += route.Length
		}
		if r.EndField == 1 && r.EndChar != 0 {
			r.EndChar += route.Length
		}
		moved = append(moved, r.String())
	}
	j.change(property.SortOptions, strings.Join(moved, " "))
	return nil
}

func (j *job) setPartitioner() error {
	reducers := strconv.Itoa(j.Reducers)
	if old := j.properties.Word(property.Reducers); old != "" && old != reducers {
		j.notes = append(j.notes, fmt.Sprintf("the job gets %d reducers, and not the %s that its command asks for: --reducers sets the count", j.Reducers, old))
	}
	delete(j.line.Options, "numReduceTasks")
	delete(j.line.Options, "partitioner")
	j.line.Set(property.Reducers, reducers)
	j.line.Set(property.Partitioner, partition.KeyFieldClass)
	j.line.Set(property.PartitionOptions, route.PrefixRange)
	j.change(property.PartitionFields, "")
	return nil
}

// setCommitter overrides the cluster's own committer. A direct one, as on EMR, would publish none of a wrapper's files.
func (j *job) setCommitter() error {
	if !j.writes() {
		return nil
	}
	if old := j.properties.Word(property.Committer); old != "" && old != property.FileCommitter {
		j.notes = append(j.notes, fmt.Sprintf("the job gets Hadoop's own committer, and not %s, which may not publish the files of --folders or --names", old))
	}
	j.line.Set(property.Committer, property.FileCommitter)
	return nil
}

// keepOutputCut is for a job without a reducer, which gets unroute as one. Hadoop cuts
// a reducer's lines into key and value and joins them again, and that must change nothing.
func (j *job) keepOutputCut() error {
	if j.line.Command(j.lastRole()) != "" {
		return nil
	}
	in, out := j.properties.Separator(property.ReduceInputSeparator), j.properties.Separator(property.ReduceOutputSeparator)
	keyFields := cmp.Or(j.properties.Word(property.ReduceKeyFields), "1")
	final := j.properties.Separator(property.OutputSeparator)
	isText := j.line.WritesText()
	if isText && in == final && out == final && keyFields == "1" {
		return nil
	}
	// In text, a line that is cut at the separator that joins it again may be cut anywhere.
	separator := final
	if !isText || j.line.Command("combiner") != "" {
		if !j.routes() {
			return process.Usagef("--folders needs a reducer command in a job with a combiner and these separators: add -reducer cat")
		}
		separator = route.KeyEnd
		j.combinerFlags = []string{"--in-separator", escapeSeparator(in), "--out-separator", escapeSeparator(out), "--out-key-fields", keyFields}
	}
	j.change(property.ReduceInputSeparator, separator)
	j.change(property.ReduceOutputSeparator, separator)
	j.change(property.ReduceKeyFields, "1")
	return nil
}

func (j *job) wrapCommands() error {
	if !j.properties.Flag(property.ExitIsFailure, true) {
		// The commands may fail as they like, but a wrapper that fails has lost lines.
		j.change(property.ExitIsFailure, "true")
		j.wrapperFlags = append(j.wrapperFlags, "--any-exit")
	}
	j.line.RenameVariable("PATH", route.PathVariable)
	if j.routes() {
		j.wrap("mapper", route.Routes, j.routeFlags())
		if j.line.Command("combiner") != "" {
			j.wrap("combiner", route.Unroutes, slices.Concat([]string{"--combiner"}, j.combinerFlags))
		}
	} else {
		j.wrapEarlierStages()
	}
	if !j.writes() {
		j.wrap("reducer", route.Unroutes, nil)
		return nil
	}
	j.wrap(j.lastRole(), route.Writes, j.writeFlags())
	j.line.Options["lazyOutput"] = []string{"true"} // Hadoop is given no line, and so writes no part
	return nil
}

// wrapEarlierStages gives the commands that need no routing their own settings back.
func (j *job) wrapEarlierStages() {
	for _, role := range []string{"mapper", "combiner"} {
		if command := j.line.Command(role); role != j.lastRole() && command != "" && !program.IsClass(command) {
			j.wrap(role, route.Passes, nil)
		}
	}
}

// lastRole returns the stage that writes the output.
func (j *job) lastRole() string {
	if j.properties.Word(property.Reducers) == "0" {
		return "mapper"
	}
	return "reducer"
}

func (j *job) writeFlags() (flags []string) {
	if j.Folders {
		flags = append(flags, "--folders")
	}
	if j.Names {
		flags = append(flags, "--names", j.rules)
	}
	if j.routes() {
		flags = append(flags, "--routed")
	}
	if len(j.line.Options["lazyOutput"]) > 0 {
		flags = append(flags, "--lazy")
	}
	return flags
}

func (j *job) routeFlags() []string {
	flags := []string{"--numbered"}
	if j.Rules != "" {
		flags = []string{"--rules", j.rules}
	}
	flags = append(flags, "--reducers", strconv.Itoa(j.Reducers))
	if j.Loaded != nil && j.Loaded.Order != nil {
		flags = append(flags, "--key-fields", strconv.Itoa(j.keyFields()))
	}
	for _, flag := range [][2]string{
		{"--separator", property.MapOutputSeparator},
		{"--field-separator", property.KeyFieldSeparator},
		{"--avoid", property.ReduceOutputSeparator},
	} {
		if separator := j.properties(flag[1]); separator != "" {
			flags = append(flags, flag[0], escapeSeparator(separator))
		}
	}
	return flags
}

// escapeSeparator writes a separator for a wrapper's flag. That flag takes tab and
// space as names, so a separator that starts with a letter has that letter escaped.
func escapeSeparator(separator string) string {
	if first := separator[0]; 'a' <= first && first <= 'z' {
		return fmt.Sprintf(`\x%02x`, first) + quote.Escape(separator[1:])
	}
	return quote.Escape(separator)
}

// wrap puts a wrapper before a command. The command's text stays as it is, for Streaming to split.
func (j *job) wrap(role string, wrapper route.Wrapper, flags []string) {
	j.wrappers = append(j.wrappers, wrapper.Setting(role))
	j.line.Set(property.Wrappers, strings.Join(j.wrappers, ","))
	words := slices.Concat([]string{j.program, string(wrapper)}, flags)
	if command := j.line.Command(role); command != "" {
		words = slices.Concat(words, j.wrapperFlags, []string{"--", command})
	}
	j.line.Options[role] = []string{strings.Join(words, " ")}
}
