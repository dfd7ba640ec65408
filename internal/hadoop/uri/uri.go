// Package uri reads the URIs that Hadoop takes in place of paths.
package uri

import (
	"fmt"
	"strings"
)

// LocalPath returns the path that a path or file: URI names. Other file systems are refused.
func LocalPath(location string) (string, error) {
	scheme, path, found := strings.Cut(location, ":/")
	switch {
	case !found || strings.Contains(scheme, "/"):
		return location, nil
	case scheme != "file":
		return "", fmt.Errorf("%s: %s:// needs a cluster; copy the files here, or run the job on Hadoop", location, scheme)
	}
	return "/" + strings.TrimLeft(strings.TrimPrefix(path, "/localhost/"), "/"), nil
}
