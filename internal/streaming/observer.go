package streaming

import (
	"keyroute/internal/engine"
)

// Observer is told how a job goes. The text that it gets is not yet safe for a terminal.
type Observer interface {
	// Warning reports something that is unlikely to be meant.
	Warning(text string)
	// ClusterWarning predicts a different result on a cluster. It should be shown even to a user who asked for quiet.
	ClusterWarning(text string)
	// Note reports progress, such as a test that has passed.
	Note(text string)
	// Keeping names the folder of Request.Keep.
	Keeping(dir string)
	// Started is called before the first task. stop is called after the last, even if one failed.
	Started(Start) (stop func())
	// TaskStderr passes on a line of a command's stderr. Several tasks may call it at once.
	// A line that was shown is not repeated in a TaskError.
	TaskStderr(task, line string) (shown bool)
	// Finished is called when every task has succeeded, before the output is tested and published.
	Finished(*Summary)
}

// Start describes a job that is about to run.
type Start struct {
	JobID          string // such as job_1700000000000_0001
	Maps, Reducers int
	InputBytes     int64
	Progress       *engine.Progress
}
