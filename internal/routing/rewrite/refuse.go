package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/hadoop/program"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/hadoop/route"
	"keyroute/internal/process"
)

// refuseInexact fails if the routed job could differ from the user's in more than its partitions.
func (j *job) refuseInexact() error {
	return cmp.Or(j.refuseShapes(), j.refuseClasses("mapper", "combiner", "reducer"), j.refuseProperties(exactValues), j.refusePartitioner())
}

func (j *job) refuseShapes() error {
	mapper := j.line.Command("mapper")
	switch {
	case j.properties.Word(property.Reducers) == "0":
		return process.Usagef("a job with -reducer NONE or no reducers has no partitions to choose: drop that, and its lines are sorted and routed")
	case mapper == "":
		return process.Usagef("a job without a -mapper command cannot be routed: add -mapper cat")
	case route.WrapperOf(j.properties, "mapper") != "":
		return process.Usagef("-mapper is routed already: give the job's own command")
	case strings.EqualFold(j.line.Command("reducer"), "aggregate"):
		return process.Usagef("-reducer aggregate cannot be routed, since it would read the route as part of the key: give a reducer command")
	}
	return nil
}

// refuseUnwritable fails if a wrapper could not store the lines as Hadoop would.
func (j *job) refuseUnwritable() error {
	if !j.writes() {
		return nil
	}
	role := j.lastRole()
	switch command := j.line.Command(role); {
	case !j.line.WritesText():
		return process.Usagef("--folders and --names write text in place of the -outputformat: drop that")
	case command == "" && role == "mapper":
		return process.Usagef("--folders needs a command to wrap: add -mapper cat")
	case command == "" && j.line.Command("mapper") == "":
		return process.Usagef("--folders needs keys of text: add -mapper cat")
	case strings.EqualFold(command, "aggregate"):
		return process.Usagef("-reducer aggregate is Java, which cannot be wrapped: give a reducer command")
	case route.WrapperOf(j.properties, role) == route.Writes:
		return process.Usagef("-%s is wrapped already: give the job's own command", role)
	}
	if _, err := jobconf.OutputSuffix(j.properties); err != nil {
		return process.Usagef("%w", err)
	}
	return cmp.Or(j.refuseClasses(role), j.refuseProperties(unwritable))
}

func (j *job) refuseClasses(roles ...string) error {
	for _, role := range roles {
		if command := j.line.Command(role); program.IsClass(command) {
			return process.Usagef("-%s %s is a Java class, which cannot be wrapped: give a command, or put ./ before a program of that name", role, command)
		}
	}
	return nil
}

// exactValues lists the properties that could make Java code see a route, with the values that do not.
var exactValues = slices.Concat(unwritable, []allowedValues{
	{property.CombinerClass, nil},
	{property.CombinerClassNew, nil},
	{property.PartitionerNew, nil},
	{property.Comparator, jobconf.TextComparators},
	{property.Grouping, jobconf.TextComparators},
	{property.CombinerGrouping, jobconf.TextComparators},
})

// unwritable lists those that could keep a wrapper from seeing the output as lines.
var unwritable = []allowedValues{
	{property.MapOutputIO, []string{"text"}},
	{property.ReduceInputIO, []string{"text"}},
	{property.ReduceOutputIO, []string{"text"}},
	{property.IOResolver, nil},
	{property.ReducerClass, []string{"org.apache.hadoop.mapred.lib.IdentityReducer"}},
	{property.ReducerClassNew, nil},
}

type allowedValues struct {
	propertyName string
	values       []string
}

func (j *job) refuseProperties(table []allowedValues) error {
	if io := j.line.Options["io"]; len(io) > 0 && !strings.EqualFold(io[0], "text") {
		return process.Usagef("-io %s cannot be routed: the wrappers read lines of text", io[0])
	}
	for _, exact := range table {
		value := j.properties.Word(exact.propertyName)
		if value != "" && !slices.ContainsFunc(exact.values, func(v string) bool { return strings.EqualFold(v, value) }) {
			return process.Usagef("%s=%s cannot be routed, since its Java code would come between the wrappers: drop it", exact.propertyName, value)
		}
	}
	for _, propertyName := range []string{property.MapOutputSeparator, property.ReduceInputSeparator, property.ReduceOutputSeparator, property.OutputSeparator} {
		if strings.ContainsAny(j.properties(propertyName), "\r\n") {
			return process.Usagef("%s holds a line end, so the job cannot be routed: the wrappers read a record from each line", propertyName)
		}
	}
	return nil
}

// refusePartitioner lets the routing replace the job's own partitioner only if keys that were together stay so.
func (j *job) refusePartitioner() error {
	class := j.properties.Word(property.Partitioner)
	if class != "" && class != partition.HashClass && class != partition.KeyFieldClass {
		return process.Usagef("-partitioner %s would be replaced by the routing: drop it", class)
	}
	scheme, err := partition.SchemeOf(j.properties)
	if err != nil {
		return process.Usagef("%w", err)
	}
	if j.Rules == "" || j.Loaded.Order != nil || scheme.Fields == nil || len(scheme.Fields.Ranges) == 0 || j.hashesAllOf(scheme.Fields, firstField) {
		return nil
	}
	return process.Usagef("%s=%s keeps keys together that rules, which look at the first field, could part: drop it, or use --numbered",
		property.PartitionOptions, j.properties(property.PartitionOptions))
}
