package streaming

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strconv"

	"keyroute/internal/hadoop/taskenv"
)

// environment returns a command's variables. Of two with one name, the later counts.
func (t *task) environment(dir, temp string) []string {
	env := t.run.inheritedEnvironment()
	if dir != "" {
		env = append(env, "PWD="+dir)
	}
	if t.isMap() {
		env = append(env, t.job.MapEnv...)
	} else {
		env = append(env, t.job.ReduceEnv...)
	}
	set := func(value string, names ...string) {
		for _, name := range names {
			env = append(env, taskenv.EnvName(name)+"="+value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.job.Properties)) {
		set(t.job.Properties[name], name)
	}
	plan := t.run.plan
	set(strconv.Itoa(len(t.run.splits)), "mapreduce.job.maps")
	set(strconv.Itoa(len(plan.files)), "mapreduce.input.fileinputformat.numinputfiles")
	set(plan.uri(cmp.Or(t.job.Output, t.run.outputDir)), "mapreduce.output.fileoutputformat.outputdir")
	set(os.Getenv("USER"), "mapreduce.job.user.name")

	// What belongs to one task has its old name too.
	set("job_"+plan.id, "mapreduce.job.id", "mapred.job.id")
	set("task_"+t.id(), "mapreduce.task.id", "mapred.tip.id")
	set(t.attempt(), "mapreduce.task.attempt.id", "mapred.task.id")
	set(strconv.Itoa(t.number), "mapreduce.task.partition", "mapred.task.partition")
	set(strconv.FormatBool(t.isMap()), "mapreduce.task.ismap", "mapred.task.is.map")
	set(plan.uri(t.run.outputDir), "mapreduce.task.output.dir", "mapred.work.output.dir")
	if t.isMap() {
		set(plan.uri(t.split.Path), "mapreduce.map.input.file", "map.input.file")
		set(strconv.FormatInt(t.split.Start, 10), "mapreduce.map.input.start", "map.input.start")
		set(strconv.FormatInt(t.split.Length, 10), "mapreduce.map.input.length", "map.input.length")
	}
	return slices.Concat(env, []string{"HADOOP_ROOT_LOGGER="}, t.job.CommandEnv, []string{"TMPDIR=" + temp})
}
