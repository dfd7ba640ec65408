package standin

import (
	"fmt"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/uri"
	"keyroute/internal/standin/hdfs"
)

// jobPaths translates between the paths that a script knows and those on disk, which its job runs on.
type jobPaths struct {
	namespace *hdfs.Namespace
	// uris holds the URI of each path that the job names, by its path on disk.
	// It is filled before the first task starts.
	uris map[string]string
	// stageIn is the folder for unfinished parts, or "" if they lie beside the output.
	stageIn     string
	isRecursive bool // the job reads folders to any depth
}

func newJobPaths(namespace *hdfs.Namespace) *jobPaths {
	return &jobPaths{namespace: namespace, uris: map[string]string{}}
}

// onDisk returns a path that the job may open.
func (j *jobPaths) onDisk(p hdfs.Path) (string, error) {
	j.uris[p.OnDisk()] = p.URI()
	return p.OnDisk(), p.CheckLinks()
}

// uri returns the URI by which a cluster would show a path on disk.
func (j *jobPaths) uri(onDisk string) string {
	for above := onDisk; above != fspath.Dir(above); above = fspath.Dir(above) {
		if uri, named := j.uris[above]; named {
			return strings.TrimSuffix(uri, "/") + onDisk[len(above):]
		}
	}
	if renamed := j.namespace.Rename(onDisk); renamed != onDisk {
		return renamed
	}
	return "file:" + onDisk
}

// matchInput returns the paths on disk of one -input pattern.
func (j *jobPaths) matchInput(pattern string) ([]string, error) {
	matches, err := j.namespace.Glob(pattern)
	if err != nil {
		return nil, err
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("Input Pattern %s matches 0 files%s", j.namespace.Qualify(pattern), j.hint(pattern)) //nolint:staticcheck // Hadoop's words
	}
	if !matches[0].Exists() {
		return nil, fmt.Errorf("Input path does not exist: %s%s", matches[0].URI(), j.hint(pattern)) //nolint:staticcheck // Hadoop's words
	}
	if j.isRecursive { // on disk, the folders above a mount do not lead to it
		for _, match := range matches {
			matches = append(matches, match.MountsBelow()...)
		}
	}
	paths := make([]string, len(matches))
	for i, match := range matches {
		if paths[i], err = j.onDisk(match); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// hint returns a further line for the error about a pattern that matches nothing, or "".
func (j *jobPaths) hint(pattern string) string {
	return strings.TrimSuffix("\n"+j.namespace.Elsewhere(pattern), "\n")
}

// localizeOutput replaces the output in options by its path on disk, and chooses where its parts are written first.
func (j *jobPaths) localizeOutput(options jobconf.Options) error {
	output, err := j.namespace.Path(options["output"][0])
	if err == nil {
		err = output.CheckWritable()
	}
	if err == nil {
		options["output"][0], err = j.onDisk(output)
	}
	if err == nil && !output.Local {
		j.stageIn = j.namespace.Reserved("stages")
		err = j.namespace.MakeReserved("stages")
	}
	if err != nil {
		return launchError{err, statusBadPath}
	}
	return nil
}

// locate is the jobconf.Locator of the stand-in.
func (j *jobPaths) locate(s jobconf.Shipment) (string, error) {
	if !s.IsCached() && !isRemote(s.Location) {
		return jobconf.LocateLocal(s)
	}
	p, err := j.namespace.Path(s.Location)
	if err != nil {
		return "", err
	}
	if p.Exists() {
		return j.onDisk(p)
	}
	err = fmt.Errorf("File does not exist: %s%s", s.Location, j.hint(s.Location)) //nolint:staticcheck // Hadoop's words
	if s.IsCached() {
		err = launchError{err, statusNoCacheFile}
	}
	return "", err
}

func isRemote(location string) bool {
	_, err := uri.LocalPath(location)
	return err != nil
}
