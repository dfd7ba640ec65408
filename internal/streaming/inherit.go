package streaming

import "os"

// inheritedEnvironment returns the variables that a task has before the job adds its own.
func (r *run) inheritedEnvironment() []string { return os.Environ() }
