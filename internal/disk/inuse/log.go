package inuse

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"keyroute/internal/disk/fspath"
)

// Which files a script's jobs use is known only as they run, in other processes. So a run that
// will replace files afterwards keeps a log, and each command below it adds the files that it uses.

// logsVariable has the path of each log on a line. A run inside another adds one.
const logsVariable = "KEYROUTE_USED_FILES"

// Log is the path of a file in which each role, and each path, ends with a NUL.
type Log string

// StartLog creates a log, for the commands that this process starts from now on.
func StartLog(path string) (Log, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return Log(path), os.Setenv(logsVariable, os.Getenv(logsVariable)+path+"\n")
}

// IsLogged reports whether a run above this process wants to know which files it uses.
func IsLogged() bool { return os.Getenv(logsVariable) != "" }

// Announce adds files to the logs of the runs above this process.
func Announce(files ...File) error {
	if !IsLogged() {
		return nil
	}
	var text []byte
	for _, file := range files {
		text = fmt.Appendf(text, "%s\x00%s\x00", file.Role, fspath.WithoutLinks(file.Path))
	}
	for path := range strings.Lines(os.Getenv(logsVariable)) {
		log, err := os.OpenFile(strings.TrimSuffix(path, "\n"), os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			continue // that run is over, or is another user's
		}
		_, err = log.Write(text)
		log.Close()
		if err != nil {
			return fmt.Errorf("cannot note which files are in use; free some space or set TMPDIR: %w", err)
		}
	}
	return nil
}

// Spare is Targets.Spare for the files in the log.
func (l Log) Spare(ctx context.Context, targets Targets) error {
	if len(targets) == 0 {
		return nil
	}
	file, err := os.Open(string(l))
	if err != nil {
		return fmt.Errorf("cannot tell which files the script has used: %w", err)
	}
	defer file.Close()
	for in := bufio.NewReader(file); ; {
		role, _ := in.ReadString(0) // the next read meets any error again
		path, err := in.ReadString(0)
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		used := File{strings.TrimSuffix(role, "\x00"), strings.TrimSuffix(path, "\x00")}
		if err := targets.Spare(ctx, used); err != nil {
			return err
		}
	}
}
