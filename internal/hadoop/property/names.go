// Package property names the job properties that the code refers to, and reads them as Hadoop does.
package property

// The job.
const (
	JobID         = "mapreduce.job.id"
	JobName       = "mapreduce.job.name"
	User          = "mapreduce.job.user.name"
	Maps          = "mapreduce.job.maps"
	Reducers      = "mapreduce.job.reduces"
	Framework     = "mapreduce.framework.name"
	DefaultFS     = "fs.defaultFS"
	BlockSize     = "dfs.blocksize"
	TempFiles     = "tmpfiles"
	CacheFiles    = "mapreduce.job.cache.files"
	CacheArchives = "mapreduce.job.cache.archives"
)

// Input.
const (
	InputDir          = "mapreduce.input.fileinputformat.inputdir"
	Recursive         = "mapreduce.input.fileinputformat.input.dir.recursive"
	MinSplit          = "mapreduce.input.fileinputformat.split.minsize"
	MaxSplit          = "mapreduce.input.fileinputformat.split.maxsize"
	LocalBlockSize    = "fs.local.block.size"
	InputFormat       = "mapred.input.format.class"
	RecordDelimiter   = "textinputformat.record.delimiter"
	RecordReader      = "stream.recordreader.class"
	RecordBegin       = "stream.recordreader.begin"
	RecordEnd         = "stream.recordreader.end"
	KeyValueSeparator = "mapreduce.input.keyvaluelinerecordreader.key.value.separator"
	LinesPerMap       = "mapreduce.input.lineinputformat.linespermap"
	Codecs            = "io.compression.codecs"
)

// The pipes to and from commands.
const (
	IgnoreKey             = "stream.map.input.ignoreKey"
	MapInputSeparator     = "stream.map.input.field.separator"
	MapOutputSeparator    = "stream.map.output.field.separator"
	MapKeyFields          = "stream.num.map.output.key.fields"
	ReduceInputSeparator  = "stream.reduce.input.field.separator"
	ReduceOutputSeparator = "stream.reduce.output.field.separator"
	ReduceKeyFields       = "stream.num.reduce.output.key.fields"
	MapInputIO            = "stream.map.input"
	MapOutputIO           = "stream.map.output"
	ReduceInputIO         = "stream.reduce.input"
	ReduceOutputIO        = "stream.reduce.output"
	IOResolver            = "stream.io.identifier.resolver.class"
)

// The shuffle.
const (
	Partitioner       = "mapred.partitioner.class"
	PartitionOptions  = "mapreduce.partition.keypartitioner.options"
	PartitionFields   = "num.key.fields.for.partition"
	KeyFieldSeparator = "mapreduce.map.output.key.field.separator"
	Comparator        = "mapreduce.job.output.key.comparator.class"
	SortOptions       = "mapreduce.partition.keycomparator.options"
	Grouping          = "mapreduce.job.output.group.comparator.class"
	CombinerGrouping  = "mapreduce.job.combiner.group.comparator.class"
)

// Java classes. Those of Hadoop's newer API end in New.
const (
	MapKeyClass      = "mapreduce.map.output.key.class"
	MapValueClass    = "mapreduce.map.output.value.class"
	KeyClass         = "mapreduce.job.output.key.class"
	ValueClass       = "mapreduce.job.output.value.class"
	CombinerClass    = "mapred.combiner.class"
	ReducerClass     = "mapred.reducer.class"
	CombinerClassNew = "mapreduce.job.combine.class"
	ReducerClassNew  = "mapreduce.job.reduce.class"
	PartitionerNew   = "mapreduce.job.partitioner.class"
)

// Output.
const (
	OutputDir       = "mapreduce.output.fileoutputformat.outputdir"
	OutputSeparator = "mapreduce.output.textoutputformat.separator"
	Compress        = "mapreduce.output.fileoutputformat.compress"
	Codec           = "mapreduce.output.fileoutputformat.compress.codec"
	MarkSuccess     = "mapreduce.fileoutputcommitter.marksuccessfuljobs"
)

// Wrappers is keyroute's own. It says which of a job's commands partitioner run has wrapped, as in mapper:route,reducer:unroute.
const Wrappers = "keyroute.wrappers"

// Committer is the class that publishes each task's files. FileCommitter, the default, publishes all in the attempt's folder.
const (
	Committer     = "mapred.output.committer.class"
	FileCommitter = "org.apache.hadoop.mapred.FileOutputCommitter"
)

// How commands run.
const (
	Timeout           = "mapreduce.task.timeout"
	WriteLimit        = "mapreduce.task.local-fs.write-limit.bytes"
	ExitIsFailure     = "stream.non.zero.exit.is.failure"
	ReporterPrefix    = "stream.stderr.reporter.prefix"
	AddEnvironment    = "stream.addenvironment"
	MapEnvironment    = "mapreduce.map.env"
	ReduceEnvironment = "mapreduce.reduce.env"
	ChildEnvironment  = "mapred.child.env"
	TruncateLimit     = "stream.jobconf.truncate.limit"
	MaxCounters       = "mapreduce.job.counters.max"
	MaxGroups         = "mapreduce.job.counters.groups.max"
	MaxCounterName    = "mapreduce.job.counters.counter.name.max"
	MaxGroupName      = "mapreduce.job.counters.group.name.max"
)

// Set for each task.
const (
	TaskID        = "mapreduce.task.id"
	AttemptID     = "mapreduce.task.attempt.id"
	TaskPartition = "mapreduce.task.partition"
	IsMap         = "mapreduce.task.ismap"
	TaskOutputDir = "mapreduce.task.output.dir"
	InputFile     = "mapreduce.map.input.file"
	InputStart    = "mapreduce.map.input.start"
	InputLength   = "mapreduce.map.input.length"
)
