package standin

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
)

// statusBadJar is what Hadoop exits with when it cannot run a jar.
const statusBadJar = 255

func (c *client) jar(args []string) (int, error) {
	switch {
	case len(args) == 0 || strings.HasPrefix(args[0], "-"):
		return statusBadJar, errors.New("jar needs the Streaming jar's name first; if a variable should hold it, that one is empty")
	case !isStreamingJar(args[0]):
		return statusBadJar, fmt.Errorf("%s is not the Streaming jar, so it needs a JVM: run it on Hadoop", args[0])
	}
	return c.streaming(args[1:]), nil
}

// isStreamingJar goes by the jar's main class or, since many scripts name a jar on another machine, by its name.
func isStreamingJar(path string) bool {
	jar, err := zip.OpenReader(path)
	if err != nil {
		name := strings.ToLower(filepath.Base(path))
		return strings.HasPrefix(name, "streaming") || strings.Contains(name, "hadoop") && strings.Contains(name, "stream")
	}
	defer jar.Close()
	manifest, _ := fs.ReadFile(jar, "META-INF/MANIFEST.MF") // without one, there is no main class
	return bytes.Contains(manifest, []byte("org.apache.hadoop.streaming.HadoopStreaming"))
}
