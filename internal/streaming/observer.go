package streaming

import (
	"keyroute/internal/engine"
	"keyroute/internal/hadoop/counter"
)

// Observer is told how a job goes. The text that it gets is not yet safe for a terminal.
type Observer interface {
	// Warning reports something that is unlikely to be meant.
	Warning(text string)
	// Note reports progress, such as a test that has passed.
	Note(text string)
	// Keeping names the folder of Request.Keep.
	Keeping(dir string)
	// Started is called before the first task. stop is called after the last, even if one failed.
	Started(Start) (stop func())
	// TaskStderr passes on a line of a command's stderr. Several tasks may call it at once.
	TaskStderr(task, line string)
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

// Summary describes a job that has run.
type Summary struct {
	Counters counter.Set
	Result   engine.Result
}
