package jobconf

import (
	"cmp"
	"slices"
	"sync"

	"keyroute/internal/hadoop/property"
)

// row is a property in the table. A property that is in no row only reaches the tasks' environment.
type row struct {
	name, old string   // Hadoop still reads the old name
	refused   string   // why localrun does not run a job that sets it
	unless    []string // values that change nothing, and so are not refused
	ignored   string   // Streaming overwrites it; this says what to do instead
	perTask   bool     // tasks see it under its old name too
}

// table says what localrun does with each property that can change the result of a Streaming
// job on Hadoop 3.4.2, and with each property that has an old name.
var table = []row{
	// Honoured.
	{name: property.Maps, old: "mapred.map.tasks"},
	{name: property.JobName, old: "mapred.job.name"},
	{name: property.WriteLimit},
	{name: property.Timeout, old: "mapred.task.timeout"},
	{name: property.Comparator, old: "mapred.output.key.comparator.class"},
	{name: property.SortOptions, old: "mapred.text.key.comparator.options"},
	{name: property.OutputSeparator, old: "mapred.textoutputformat.separator"},
	{name: property.Compress, old: "mapred.output.compress"},
	{name: property.Codec, old: "mapred.output.compression.codec"},
	{name: property.Recursive, old: "mapred.input.dir.recursive"},
	{name: property.MinSplit, old: "mapred.min.split.size"},
	{name: property.LocalBlockSize},
	{name: property.KeyValueSeparator, old: "key.value.separator.in.input.line"},
	{name: property.LinesPerMap, old: "mapred.line.input.format.linespermap"},
	{name: property.RecordDelimiter},
	{name: property.RecordReader},
	{name: property.RecordBegin},
	{name: property.RecordEnd},
	{name: property.IgnoreKey},
	{name: property.MapInputSeparator},
	{name: property.ReduceInputSeparator},
	{name: property.ReduceOutputSeparator},
	{name: property.ReduceKeyFields},
	{name: property.ExitIsFailure},
	{name: property.ReporterPrefix},
	{name: property.MapEnvironment, old: "mapred.map.child.env"},
	{name: property.ReduceEnvironment, old: "mapred.reduce.child.env"},
	{name: property.ChildEnvironment},
	{name: property.MaxSplit, old: "mapred.max.split.size"},
	{name: property.TruncateLimit},
	{name: property.MapInputIO},
	{name: property.MapOutputIO},
	{name: property.ReduceInputIO},
	{name: property.ReduceOutputIO},
	{name: property.MapKeyClass, old: "mapred.mapoutput.key.class"},
	{name: property.MapValueClass, old: "mapred.mapoutput.value.class"},
	{name: property.KeyClass, old: "mapred.output.key.class"},
	{name: property.ValueClass, old: "mapred.output.value.class"},
	{name: property.MaxCounters, old: "mapreduce.job.counters.limit"},
	{name: property.MaxGroups},
	{name: property.MaxCounterName},
	{name: property.MaxGroupName},
	{name: property.Codecs},
	{name: property.Reducers, old: "mapred.reduce.tasks"},
	{name: property.MapKeyFields},
	{name: property.MapOutputSeparator},
	{name: property.Partitioner},
	{name: property.PartitionOptions, old: "mapred.text.key.partitioner.options"},
	{name: property.PartitionFields},
	{name: property.KeyFieldSeparator, old: "map.output.key.field.separator"},

	// Refused.
	{name: "mapreduce.job.map.class", old: "mapreduce.map.class", refused: needsJVM},
	{name: property.CombinerClassNew, old: "mapreduce.combine.class", refused: needsJVM},
	{name: property.ReducerClassNew, old: "mapreduce.reduce.class", refused: needsJVM},
	{name: property.PartitionerNew, old: "mapreduce.partitioner.class", refused: needsJVM},
	{name: "mapreduce.job.inputformat.class", old: "mapreduce.inputformat.class", refused: needsJVM},
	{name: "mapreduce.job.outputformat.class", old: "mapreduce.outputformat.class", refused: needsJVM},
	{name: "mapreduce.input.pathFilter.class", old: "mapred.input.pathFilter.class", refused: needsJVM},
	{name: property.CombinerClass, refused: needsJVM},
	{name: "mapred.map.runner.class", refused: needsJVM},
	{name: property.Committer, refused: needsJVM, unless: []string{property.FileCommitter}},
	{name: property.IOResolver, refused: needsJVM},
	{name: "aggregator.descriptor.num", refused: needsJVM},
	{name: "tmpjars", refused: needsJVM},
	{name: "mapreduce.job.classpath.files", old: "mapred.job.classpath.files", refused: needsJVM},
	{name: "mapreduce.job.classpath.archives", old: "mapred.job.classpath.archives", refused: needsJVM},
	{name: "mapred.mapper.class", refused: needsJVM, unless: []string{libPackage + ".IdentityMapper"}},
	{name: property.ReducerClass, refused: needsJVM, unless: []string{libPackage + ".IdentityReducer"}},
	{name: "mapred.mapper.new-api", refused: needsJVM, unless: []string{"false"}},
	{name: "mapred.reducer.new-api", refused: needsJVM, unless: []string{"false"}},
	{name: property.Grouping, old: "mapred.output.value.groupfn.class", refused: needsJVM, unless: TextComparators},
	{name: property.CombinerGrouping, refused: needsJVM, unless: TextComparators},
	{name: "mapreduce.job.map.output.collector.class", refused: needsJVM, unless: []string{mapredPackage + ".MapTask$MapOutputBuffer"}},
	{name: property.DefaultFS, old: "fs.default.name", refused: needsCluster, unless: []string{"local", "file:///", "file:/"}},
	{name: property.InputDir, old: "mapred.input.dir", refused: notEmulated + " (-input does the same)"},
	{name: property.TempFiles, refused: notEmulated + " (-files does the same)"},
	{name: property.CacheFiles, old: "mapred.cache.files", refused: notEmulated + " (-files does the same)"},
	{name: "tmparchives", refused: notEmulated + " (-archives does the same)"},
	{name: property.CacheArchives, old: "mapred.cache.archives", refused: notEmulated + " (-archives does the same)"},
	{name: "mapreduce.job.working.dir", old: "mapred.working.dir", refused: notEmulated},
	{name: "stream.recordreader.slowmatch", refused: notEmulated, unless: []string{"false"}},
	{name: "mapreduce.input.linerecordreader.line.maxlength", old: "mapred.linerecordreader.maxlength", refused: notEmulated},
	{name: "aggregate.max.num.unique.values", refused: notEmulated},
	{name: "stream.minRecWrittenToEnableSkip_", refused: notEmulated},
	{name: "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs", refused: notEmulated, unless: []string{"false"}},
	{name: "mapreduce.job.skiprecords", old: "mapred.skip.on", refused: notEmulated, unless: []string{"false"}},
	{name: "mapreduce.map.skip.maxrecords", old: "mapred.skip.map.max.skip.records", refused: notEmulated, unless: []string{"0"}},
	{name: "mapreduce.reduce.skip.maxgroups", old: "mapred.skip.reduce.max.skip.groups", refused: notEmulated, unless: []string{"0"}},
	{name: "stream.joindelay.milli", refused: notEmulated, unless: []string{"0"}},
	{name: "mapreduce.job.max.map", refused: notEmulated, unless: []string{"-1"}},
	{name: "mapreduce.job.committer.setup.cleanup.needed", old: "mapred.committer.job.setup.cleanup.needed", refused: notEmulated, unless: []string{"true"}},

	// Overwritten by Streaming.
	{name: property.AddEnvironment, ignored: "pass each variable with -cmdenv"},
	{name: property.InputFormat, ignored: "use -inputformat"},
	{name: "mapred.output.format.class", ignored: "use -outputformat"},
	{name: property.OutputDir, old: "mapred.output.dir", ignored: "use -output"},

	// Accepted. localrun says so when a cluster would have done otherwise.
	{name: "mapreduce.map.failures.maxpercent", old: "mapred.max.map.failures.percent"},
	{name: "mapreduce.reduce.failures.maxpercent", old: "mapred.max.reduce.failures.percent"},
	{name: "mapreduce.map.memory.mb", old: "mapred.job.map.memory.mb"},
	{name: "mapreduce.reduce.memory.mb", old: "mapred.job.reduce.memory.mb"},
	{name: property.MarkSuccess},

	// Set for each task.
	{name: property.JobID, old: "mapred.job.id", perTask: true},
	{name: property.TaskID, old: "mapred.tip.id", perTask: true},
	{name: property.AttemptID, old: "mapred.task.id", perTask: true},
	{name: property.TaskPartition, old: "mapred.task.partition", perTask: true},
	{name: property.IsMap, old: "mapred.task.is.map", perTask: true},
	{name: property.TaskOutputDir, old: "mapred.work.output.dir", perTask: true},
	{name: property.InputFile, old: "map.input.file", perTask: true},
	{name: property.InputStart, old: "map.input.start", perTask: true},
	{name: property.InputLength, old: "map.input.length", perTask: true},

	// No effect on the result. Tasks see them under their new names.
	{name: property.BlockSize, old: "dfs.block.size"},
	{name: "fs.df.interval", old: "dfs.df.interval"},
	{name: "fs.permissions.umask-mode", old: "dfs.umaskmode"},
	{name: "mapreduce.client.completion.pollinterval", old: "jobclient.completion.poll.interval"},
	{name: "mapreduce.client.genericoptionsparser.used", old: "mapred.used.genericoptionsparser"},
	{name: "mapreduce.client.output.filter", old: "jobclient.output.filter"},
	{name: "mapreduce.client.progressmonitor.pollinterval", old: "jobclient.progress.monitor.poll.interval"},
	{name: "mapreduce.client.submit.file.replication", old: "mapred.submit.replication"},
	{name: "mapreduce.cluster.acls.enabled", old: "mapred.acls.enabled"},
	{name: "mapreduce.cluster.local.dir", old: "mapred.local.dir"},
	{name: "mapreduce.cluster.mapmemory.mb", old: "mapred.cluster.map.memory.mb"},
	{name: "mapreduce.cluster.permissions.supergroup", old: "mapred.permissions.supergroup"},
	{name: "mapreduce.cluster.reducememory.mb", old: "mapred.cluster.reduce.memory.mb"},
	{name: "mapreduce.cluster.temp.dir", old: "mapred.temp.dir"},
	{name: "mapreduce.fieldsel.data.field.separator", old: "mapred.data.field.separator"},
	{name: "mapreduce.fieldsel.map.output.key.value.fields.spec", old: "map.output.key.value.fields.spec"},
	{name: "mapreduce.fieldsel.reduce.output.key.value.fields.spec", old: "reduce.output.key.value.fields.spec"},
	{name: "mapreduce.input.fileinputformat.split.minsize.per.node", old: "mapred.min.split.size.per.node"},
	{name: "mapreduce.input.fileinputformat.split.minsize.per.rack", old: "mapred.min.split.size.per.rack"},
	{name: "mapreduce.input.multipleinputs.dir.formats", old: "mapred.input.dir.formats"},
	{name: "mapreduce.input.multipleinputs.dir.mappers", old: "mapred.input.dir.mappers"},
	{name: "mapreduce.input.sequencefileinputfilter.class", old: "sequencefile.filter.class"},
	{name: "mapreduce.input.sequencefileinputfilter.frequency", old: "sequencefile.filter.frequency"},
	{name: "mapreduce.input.sequencefileinputfilter.regex", old: "sequencefile.filter.regex"},
	{name: "mapreduce.job.cache.archives.filesizes", old: "mapred.cache.archives.filesizes"},
	{name: "mapreduce.job.cache.archives.timestamps", old: "mapred.cache.archives.timestamps"},
	{name: "mapreduce.job.cache.files.filesizes", old: "mapred.cache.files.filesizes"},
	{name: "mapreduce.job.cache.files.timestamps", old: "mapred.cache.files.timestamps"},
	{name: "mapreduce.job.cache.local.archives", old: "mapred.cache.localArchives"},
	{name: "mapreduce.job.cache.local.files", old: "mapred.cache.localFiles"},
	{name: "mapreduce.job.dir"},
	{name: "mapreduce.job.end-notification.retry.attempts", old: "job.end.retry.attempts"},
	{name: "mapreduce.job.end-notification.retry.interval", old: "job.end.retry.interval"},
	{name: "mapreduce.job.end-notification.url", old: "job.end.notification.url"},
	{name: "mapreduce.job.jar", old: "mapred.jar"},
	{name: "mapreduce.job.jvm.numtasks", old: "mapred.job.reuse.jvm.num.tasks"},
	{name: "mapreduce.job.local.dir", old: "job.local.dir"},
	{name: "mapreduce.job.maxtaskfailures.per.tracker", old: "mapred.max.tracker.failures"},
	{name: "mapreduce.job.priority", old: "mapred.job.priority"},
	{name: "mapreduce.job.queuename", old: "mapred.job.queue.name"},
	{name: "mapreduce.job.reduce.slowstart.completedmaps", old: "mapred.reduce.slowstart.completed.maps"},
	{name: "mapreduce.job.skip.outdir", old: "mapred.skip.out.dir"},
	{name: "mapreduce.job.speculative.slowtaskthreshold", old: "mapred.speculative.execution.slowTaskThreshold"},
	{name: "mapreduce.job.speculative.speculative-cap-running-tasks", old: "mapred.speculative.execution.speculativeCap"},
	{name: "mapreduce.job.tags"},
	{name: "mapreduce.job.user.classpath.first", old: "mapreduce.user.classpath.first"},
	{name: property.User, old: "user.name"},
	{name: "mapreduce.jobcontrol.createdir.ifnotexist", old: "create.empty.dir.if.nonexist"},
	{name: "mapreduce.jobtracker.address", old: "mapred.job.tracker"},
	{name: "mapreduce.jobtracker.maxmapmemory.mb", old: "mapred.cluster.max.map.memory.mb"},
	{name: "mapreduce.jobtracker.maxreducememory.mb", old: "mapred.cluster.max.reduce.memory.mb"},
	{name: "mapreduce.jobtracker.persist.jobstatus.active", old: "mapred.job.tracker.persist.jobstatus.active"},
	{name: "mapreduce.jobtracker.retirejobs", old: "mapred.job.tracker.retire.jobs"},
	{name: "mapreduce.jobtracker.system.dir", old: "mapred.system.dir"},
	{name: "mapreduce.jobtracker.taskcache.levels", old: "mapred.task.cache.levels"},
	{name: "mapreduce.join.expr", old: "mapred.join.expr"},
	{name: "mapreduce.join.keycomparator", old: "mapred.join.keycomparator"},
	{name: "mapreduce.map.combine.minspills", old: "min.num.spills.for.combine"},
	{name: "mapreduce.map.debug.script", old: "mapred.map.task.debug.script"},
	{name: "mapreduce.map.java.opts", old: "mapred.map.child.java.opts"},
	{name: "mapreduce.map.log.level", old: "mapred.map.child.log.level"},
	{name: "mapreduce.map.maxattempts", old: "mapred.map.max.attempts"},
	{name: "mapreduce.map.output.compress", old: "mapred.compress.map.output"},
	{name: "mapreduce.map.output.compress.codec", old: "mapred.map.output.compression.codec"},
	{name: "mapreduce.map.skip.proc-count.auto-incr", old: "mapred.skip.map.auto.incr.proc.count"},
	{name: "mapreduce.map.sort.spill.percent", old: "io.sort.spill.percent"},
	{name: "mapreduce.map.speculative", old: "mapred.map.tasks.speculative.execution"},
	{name: "mapreduce.mapper.regex", old: "mapred.mapper.regex"},
	{name: "mapreduce.mapper.regexmapper..group", old: "mapred.mapper.regex.group"},
	{name: "mapreduce.output.fileoutputformat.compress.type", old: "mapred.output.compression.type"},
	{name: "mapreduce.output.lazyoutputformat.outputformat", old: "mapred.lazy.output.format"},
	{name: "mapreduce.output.seqbinaryoutputformat.key.class", old: "mapred.seqbinary.output.key.class"},
	{name: "mapreduce.output.seqbinaryoutputformat.value.class", old: "mapred.seqbinary.output.value.class"},
	{name: "mapreduce.partition.binarypartitioner.left.offset", old: "mapred.binary.partitioner.left.offset"},
	{name: "mapreduce.partition.binarypartitioner.right.offset", old: "mapred.binary.partitioner.right.offset"},
	{name: "mapreduce.pipes.commandfile.preserve", old: "hadoop.pipes.command-file.keep"},
	{name: "mapreduce.pipes.executable", old: "hadoop.pipes.executable"},
	{name: "mapreduce.pipes.executable.interpretor", old: "hadoop.pipes.executable.interpretor"},
	{name: "mapreduce.pipes.inputformat", old: "mapred.pipes.user.inputformat"},
	{name: "mapreduce.pipes.isjavamapper", old: "hadoop.pipes.java.mapper"},
	{name: "mapreduce.pipes.isjavarecordreader", old: "hadoop.pipes.java.recordreader"},
	{name: "mapreduce.pipes.isjavarecordwriter", old: "hadoop.pipes.java.recordwriter"},
	{name: "mapreduce.pipes.isjavareducer", old: "hadoop.pipes.java.reducer"},
	{name: "mapreduce.pipes.partitioner", old: "hadoop.pipes.partitioner"},
	{name: "mapreduce.reduce.debug.script", old: "mapred.reduce.task.debug.script"},
	{name: "mapreduce.reduce.input.buffer.percent", old: "mapred.job.reduce.input.buffer.percent"},
	{name: "mapreduce.reduce.java.opts", old: "mapred.reduce.child.java.opts"},
	{name: "mapreduce.reduce.log.level", old: "mapred.reduce.child.log.level"},
	{name: "mapreduce.reduce.markreset.buffer.percent", old: "mapred.job.reduce.markreset.buffer.percent"},
	{name: "mapreduce.reduce.maxattempts", old: "mapred.reduce.max.attempts"},
	{name: "mapreduce.reduce.memory.totalbytes", old: "mapred.job.reduce.total.mem.bytes"},
	{name: "mapreduce.reduce.merge.inmem.threshold", old: "mapred.inmem.merge.threshold"},
	{name: "mapreduce.reduce.shuffle.connect.timeout", old: "mapred.shuffle.connect.timeout"},
	{name: "mapreduce.reduce.shuffle.indexcache.mb", old: "mapred.tasktracker.indexcache.mb"},
	{name: "mapreduce.reduce.shuffle.input.buffer.percent", old: "mapred.job.shuffle.input.buffer.percent"},
	{name: "mapreduce.reduce.shuffle.merge.percent", old: "mapred.job.shuffle.merge.percent"},
	{name: "mapreduce.reduce.shuffle.parallelcopies", old: "mapred.reduce.parallel.copies"},
	{name: "mapreduce.reduce.shuffle.read.timeout", old: "mapred.shuffle.read.timeout"},
	{name: "mapreduce.reduce.skip.proc-count.auto-incr", old: "mapred.skip.reduce.auto.incr.proc.count"},
	{name: "mapreduce.reduce.speculative", old: "mapred.reduce.tasks.speculative.execution"},
	{name: "mapreduce.task.debugout.lines", old: "mapred.debug.out.lines"},
	{name: "mapreduce.task.files.preserve.failedtasks", old: "keep.failed.task.files"},
	{name: "mapreduce.task.files.preserve.filepattern", old: "keep.task.files.pattern"},
	{name: "mapreduce.task.io.sort.factor", old: "io.sort.factor"},
	{name: "mapreduce.task.io.sort.mb", old: "io.sort.mb"},
	{name: "mapreduce.task.merge.progress.records", old: "mapred.merge.recordsBeforeProgress"},
	{name: "mapreduce.task.profile", old: "mapred.task.profile"},
	{name: "mapreduce.task.profile.maps", old: "mapred.task.profile.maps"},
	{name: "mapreduce.task.profile.params", old: "mapred.task.profile.params"},
	{name: "mapreduce.task.profile.reduces", old: "mapred.task.profile.reduces"},
	{name: "mapreduce.task.skip.start.attempts", old: "mapred.skip.attempts.to.start.skipping"},
	{name: "mapreduce.task.userlog.limit.kb", old: "mapred.userlog.limit.kb"},
	{name: "mapreduce.tasktracker.map.tasks.maximum", old: "mapred.tasktracker.map.tasks.maximum"},
	{name: "mapreduce.tasktracker.resourcecalculatorplugin", old: "mapred.tasktracker.memory_calculator_plugin"},
	{name: "net.topology.configured.node.mapping", old: "hadoop.configured.node.mapping"},
	{name: "net.topology.node.switch.mapping.impl", old: "topology.node.switch.mapping.impl"},
	{name: "net.topology.script.file.name", old: "topology.script.file.name"},
	{name: "net.topology.script.number.args", old: "topology.script.number.args"},
	{name: "nfs.exports.allowed.hosts", old: "dfs.nfs.exports.allowed.hosts"},
	{name: "security.job.client.protocol.acl", old: "security.job.submission.protocol.acl"},
	{name: "security.job.task.protocol.acl", old: "security.task.umbilical.protocol.acl"},
	{name: "yarn.app.mapreduce.client-am.ipc.max-retries-on-timeouts", old: "yarn.app.mapreduce.yarn.app.mapreduce.client-am.ipc.max-retries-on-timeouts"},
}

var newNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, row := range table {
		if row.old != "" {
			names[row.old] = row.name
		}
	}
	return names
})

// newName returns the name that a property has today.
func newName(name string) string { return cmp.Or(newNames()[name], name) }

// applyTable fails on what only Hadoop itself can do, and warns of what Hadoop ignores.
func (j *Job) applyTable(r *reader) {
	for _, row := range table {
		value := r.Word(row.name)
		switch {
		case value == "":
		case row.refused != "" && !slices.Contains(row.unless, value):
			r.fail("%s=%s %s, %s", row.bothNames(), value, row.refused, dropIt)
		case row.ignored != "":
			j.warn("Streaming overwrites %s, so it does nothing: %s", row.bothNames(), row.ignored)
		}
	}
}

// bothNames lets a user recognise the property, whichever name they wrote.
func (p row) bothNames() string {
	if p.old == "" {
		return p.name
	}
	return p.old + " or " + p.name
}
