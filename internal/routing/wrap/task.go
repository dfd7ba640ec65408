package wrap

import (
	"fmt"
	"os"
	"strconv"

	"keyroute/internal/hadoop/partition"
	"keyroute/internal/hadoop/taskenv"
	"keyroute/internal/routing/route"
)

// JobReducers returns the reducer count of the job that this process is in, or 0 if that is unknown.
func JobReducers() int {
	if _, truncated := os.LookupEnv(taskenv.EnvName("stream.jobconf.truncate.limit")); truncated {
		return 0
	}
	reducers, _ := strconv.Atoi(taskenv.Property(partition.ReducersProperty))
	return min(max(reducers, 0), partition.Max)
}

// CheckJob fails in a task whose job would not follow the routes. A cluster's
// own settings can override those of the command line.
func (r *Route) CheckJob() error {
	if taskenv.Property("mapreduce.task.id") == "" || JobReducers() <= 1 {
		return nil // with one reducer or none, no line can go astray
	}
	for _, need := range [][2]string{
		{partition.ReducersProperty, strconv.Itoa(r.Reducers)},
		{partition.ClassProperty, partition.KeyFieldClass},
		{partition.OptionsProperty, route.PrefixRange},
		{partition.LeadingProperty, ""},
	} {
		if value := taskenv.Property(need[0]); value != need[1] {
			return fmt.Errorf("this job would not follow the routes, since %s is %q and not %q: start it with partitioner run", need[0], value, need[1])
		}
	}
	return nil
}
