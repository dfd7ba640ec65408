package standin

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/hadoop/program"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/streaming"
	"keyroute/internal/streaming/check"
)

// madoopJob makes a Streaming job treat lines as madoop does: it sorts them whole, groups them by their first field, and adds no tab.
var madoopJob = []string{
	"-fs", "local", "-jt", "local",
	"-D", property.MapOutputIO + "=keyonlytext", "-D", property.ReduceInputIO + "=keyonlytext", "-D", property.ReduceOutputIO + "=keyonlytext",
	"-D", property.PartitionOptions + "=-k1,1", "-partitioner", partition.KeyFieldClass,
}

// madoop runs a job as courses start it: on local paths, with programs that are not shipped.
func (c *client) madoop(args []string) (int, error) {
	const statusUsage = 2
	flags := flag.NewFlagSet("madoop", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	inputPath, output := flags.String("input", "", ""), flags.String("output", "", "")
	mapper, reducer := flags.String("mapper", "", ""), flags.String("reducer", "", "")
	partitioner, reducers := flags.String("partitioner", "", ""), flags.Int("numReduceTasks", 0, "")
	for _, name := range []string{"v", "vv", "verbose"} {
		flags.Bool(name, false, "")
	}
	if slices.Contains(args, "--version") {
		fmt.Println("This is localrun, standing in for madoop.")
		return 0, nil
	}
	if flags.Parse(args) != nil || flags.NArg() > 0 || slices.Contains([]string{*inputPath, *output, *mapper, *reducer}, "") {
		return statusUsage, errors.New("give -input, -output, -mapper and -reducer, and no more than -partitioner, -numReduceTasks and -v")
	}
	// madoop has four reducers but writes no empty part, so pipelines look for a lone result in the first.
	// Only a partitioner needs the four.
	if *reducers == 0 && *partitioner != "" {
		*reducers = 4
	}
	s := c.newSubmission(args)
	s.launcher, s.job.Name = []string{"madoop"}, "madoop"
	s.options = slices.Concat([]string{"-D", property.JobName + "=madoop"}, madoopJob,
		[]string{"-input", *inputPath, "-output", *output, "-mapper", oneWord(*mapper), "-reducer", oneWord(*reducer)})
	if *reducers > 0 {
		s.options = append(s.options, "-numReduceTasks", strconv.Itoa(*reducers))
	}
	s.adjust = func(request *streaming.Request) (err error) {
		request.Folders = streaming.Current
		if *partitioner != "" {
			request.Job.PartitionCommand = &jobconf.Command{Role: "partitioner", Text: *partitioner, Words: []string{*partitioner, strconv.Itoa(*reducers)}}
		}
		request.Files, err = madoopInput(*inputPath)
		return err
	}
	s.settings.Allow = slices.Concat(s.settings.Allow, check.ClusterOnly)
	return min(s.submit(), 1), nil
}

// oneWord quotes a program's path for Streaming, which would cut it at a space.
func oneWord(path string) string {
	if strings.Contains(path, " ") {
		return "'" + path + "'"
	}
	return path
}

// madoopInput lists a file, or every file that is directly in a folder. To madoop no name is hidden, or is a pattern.
func madoopInput(path string) ([]input.File, error) {
	paths := []string{path}
	if entries, err := os.ReadDir(path); err == nil {
		paths = nil
		for _, entry := range entries {
			paths = append(paths, fspath.Join(path, entry.Name()))
		}
		paths = slices.DeleteFunc(paths, func(path string) bool { return !program.IsFile(path) })
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("there is no input file in %s", path)
	}
	return input.List(paths, nil)
}
