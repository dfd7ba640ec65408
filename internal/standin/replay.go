package standin

import (
	"os"
	"slices"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/streaming/replay"
)

// replayVariable names the one task that a job is to run.
const replayVariable = "KEYROUTE_REPLAY"

// takeVariable returns a variable that is meant for this process, and keeps it from the children.
func takeVariable(name string) string {
	defer os.Unsetenv(name)
	return os.Getenv(name)
}

func (s *submission) replay(attempt string) error {
	request, err := s.newRequest()
	if err != nil {
		return err
	}
	return replay.Run(s.ctx, request, attempt)
}

// replayWords returns the arguments of localrun that run one task of the job again.
func (s *submission) replayWords(attempt string) []string {
	words := []string{"exec", "--replay", attempt, "--hdfs", s.settings.Folder}
	if s.settings.Folder == "" {
		words = append(words[:3], "--local")
	}
	for _, mount := range s.settings.Mounts {
		words = append(words, "--mount", mount.Dir+":"+s.namespace.Rename(fspath.Join(s.settings.Folder, mount.Point)))
	}
	if s.settings.Check {
		words = append(words, "--check")
	}
	if s.namespace.User != s.settings.User {
		words = append(words, "env", userVariable+"="+s.namespace.User)
	}
	return slices.Concat(words, s.launcher, s.args)
}
