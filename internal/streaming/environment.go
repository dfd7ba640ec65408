package streaming

import (
	"cmp"
	"os"
	"strconv"
	"strings"
)

// environment returns a command's variables. Of two with one name, the later counts.
func (t *task) environment(dir, temp string) []string {
	inherited := t.run.inheritedEnvironment()
	if dir != "" {
		inherited = append(inherited, "PWD="+dir)
	}
	return append(t.job.Environment(t.isMap(), inherited, t.properties()), "TMPDIR="+temp)
}

// properties returns what Hadoop adds to a job's properties on the way to this task.
func (t *task) properties() map[string]string {
	plan := t.run.plan
	own := map[string]string{
		"mapreduce.job.id":        "job_" + plan.id,
		"mapreduce.job.maps":      strconv.Itoa(len(t.run.splits)),
		"mapreduce.job.user.name": os.Getenv("USER"),

		"mapreduce.input.fileinputformat.numinputfiles": strconv.Itoa(len(plan.files)),
		"mapreduce.output.fileoutputformat.outputdir":   plan.uri(cmp.Or(t.job.Output, t.run.outputDir)),

		"mapreduce.task.id":         "task_" + t.id(),
		"mapreduce.task.attempt.id": t.attempt(),
		"mapreduce.task.partition":  strconv.Itoa(t.number),
		"mapreduce.task.ismap":      strconv.FormatBool(t.isMap()),
		"mapreduce.task.output.dir": plan.uri(t.run.outputDir),
	}
	for _, item := range t.job.Shipped {
		list := "mapreduce.job.cache.files"
		if item.Unpack {
			list = "mapreduce.job.cache.archives"
		}
		own[list] = strings.TrimPrefix(own[list]+","+plan.uri(item.Path)+"#"+item.Name, ",")
	}
	if t.isMap() {
		first := t.split[0] // a command is started once, so it never learns of a combined split's other files
		own["mapreduce.map.input.file"] = plan.uri(first.Path)
		own["mapreduce.map.input.start"] = strconv.FormatInt(first.Start, 10)
		own["mapreduce.map.input.length"] = strconv.FormatInt(first.Length, 10)
	}
	return own
}
