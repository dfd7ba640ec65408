package diagnose

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// fullDiskHint names the disk that a command has filled. Its own message seldom does, so this looks at each that a task is given.
func (j *Job) fullDiskHint(stage string) string {
	switch {
	case isFull(j.Workspace.Dir()):
		return fmt.Sprintf("the disk of %s is full, and tasks keep their files there: free some space, or set TMPDIR", os.TempDir())
	case isFull(stage) && j.Output != "":
		return fmt.Sprintf("the disk of the output %s is full: free some space, or choose another -output", j.Output)
	}
	return fmt.Sprintf("a disk or quota was full: free some space for the output, in TMPDIR (%s), or where the command writes", os.TempDir())
}

// isFull allows for the last blocks, which a file system does not give out.
func isFull(path string) bool {
	const leastFree = 1 << 20
	var disk unix.Statfs_t
	if unix.Statfs(path, &disk) != nil || disk.Blocks == 0 {
		return false
	}
	hasNoInodes := disk.Files > 0 && disk.Ffree == 0
	return hasNoInodes || disk.Bavail*uint64(disk.Bsize) < leastFree
}
