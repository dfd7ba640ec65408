package jobconf

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// The Java classes that localrun stands in for.
const (
	mapredPackage = "org.apache.hadoop.mapred"
	libPackage    = mapredPackage + ".lib"
	codecPackage  = "org.apache.hadoop.io.compress."

	nLineFormat    = libPackage + ".NLineInputFormat"
	textOutput     = mapredPackage + ".TextOutputFormat"
	textComparator = "org.apache.hadoop.io.Text$Comparator"
)

var keyFieldComparators = []string{
	libPackage + ".KeyFieldBasedComparator",
	"org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator",
}

var codecSuffixes = map[string]string{
	"DefaultCodec": ".deflate", "DeflateCodec": ".deflate", "GzipCodec": ".gz", "BZip2Codec": ".bz2", "ZStandardCodec": ".zst",
}

// onlyValues lists properties that would change a job's result in ways that localrun
// does not emulate, each with the values that change nothing.
var onlyValues = map[string][]string{
	"stream.map.input":     {"text"},
	"stream.map.output":    {"text"},
	"stream.reduce.input":  {"text"},
	"stream.reduce.output": {"text"},

	fileSystemProperty:     {"local", "file:///", "file:/"},
	groupingProperty:       append([]string{textComparator}, keyFieldComparators...),
	"mapred.mapper.class":  {libPackage + ".IdentityMapper"},
	"mapred.reducer.class": {libPackage + ".IdentityReducer"},

	"mapred.combiner.class":               nil,
	"mapred.output.committer.class":       nil,
	"mapreduce.job.map.class":             nil,
	"mapreduce.job.combine.class":         nil,
	"mapreduce.job.reduce.class":          nil,
	"mapreduce.job.partitioner.class":     nil,
	"mapreduce.job.inputformat.class":     nil,
	"mapreduce.job.outputformat.class":    nil,
	"mapreduce.input.pathFilter.class":    nil,
	"stream.io.identifier.resolver.class": nil,
	"stream.recordreader.class":           nil,

	"mapreduce.job.cache.files":                       nil,
	"mapreduce.job.cache.archives":                    nil,
	"mapred.cache.files":                              nil,
	"mapred.cache.archives":                           nil,
	"textinputformat.record.delimiter":                nil,
	"aggregate.max.num.unique.values":                 nil,
	"mapreduce.input.linerecordreader.line.maxlength": nil,

	"mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs": {"false"},
}

// refuseForeign fails on whatever only Hadoop itself can do.
func refuseForeign(o Options, r *reader) {
	const cure = "so localrun cannot run this job: drop it, or use Hadoop"
	for _, option := range options {
		if option.refused != "" && len(o[option.name]) > 0 {
			r.fail("%s %s, %s", strings.TrimSuffix("-"+option.name+" "+o.first(option.name), " true"), option.refused, cure)
		}
	}
	for _, only := range [][3]string{{"io", "text", needsJVM}, {"outputformat", textOutput, needsJVM}, {"jt", "local", needsCluster}} {
		if value := cmp.Or(o.first(only[0]), only[1]); !strings.EqualFold(value, only[1]) {
			r.fail("-%s %s %s; localrun knows only %s", only[0], value, only[2], only[1])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.properties)) {
		if harmless, limited := onlyValues[name]; limited && !slices.Contains(harmless, r.word(name)) {
			r.fail("%s=%s is not emulated, %s", name, r.properties[name], cure)
		}
	}
}
