package report

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"keyroute/internal/cli/report/page"
	"keyroute/internal/disk/fspath"
	"keyroute/internal/engine/record"
)

// File is the path that -report names. The empty one asks for no report.
type File string

// CheckWritable fails if the report could not be written, so that a job need not run in vain.
func (f File) CheckWritable() error {
	path := string(f)
	err := unix.Access(path, unix.W_OK)
	if os.IsNotExist(err) {
		err = unix.Access(fspath.Dir(path), unix.W_OK)
	} else if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		err = unix.EISDIR
	}
	if err != nil && f != "" {
		return fmt.Errorf("cannot write the report %s: %w", path, err)
	}
	return nil
}

// LooksLikeReport reports whether the file is new, or has a report's name.
func (f File) LooksLikeReport() bool {
	_, err := os.Stat(string(f))
	return err != nil || slices.Contains([]string{".json", ".html"}, strings.ToLower(filepath.Ext(string(f))))
}

// WriteJob writes the report of a job that has ended.
func (f File) WriteJob(job *record.Job) error {
	return f.write(job, &record.Script{Started: job.Started, Seconds: job.Seconds, Succeeded: job.Succeeded, Jobs: []*record.Job{job}})
}

// WriteScript writes the report of a script that has ended.
func (f File) WriteScript(script *record.Script) error { return f.write(script, script) }

func (f File) write(asJSON any, asPage *record.Script) (err error) {
	var text []byte
	switch {
	case f == "":
		return nil
	case strings.EqualFold(filepath.Ext(string(f)), ".html"):
		text, err = page.Render(asPage)
	default:
		text, err = json.MarshalIndent(asJSON, "", "  ")
	}
	if err == nil {
		err = os.WriteFile(string(f), append(text, '\n'), 0o666)
	}
	if err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}
