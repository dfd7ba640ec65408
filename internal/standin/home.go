package standin

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/disk/replace"
	"keyroute/internal/hadoop/program"
)

// version is the release of Hadoop that the stand-in is tested against.
const version = "3.4.2"

// The commands of a Hadoop installation.
var (
	launchers = []string{"hadoop", "hdfs", "yarn", "mapred"}
	// companions are not Hadoop's own, but scripts call them beside it.
	companions    = []string{"jps", "madoop"}
	daemonScripts = []string{
		"start-all.sh", "start-dfs.sh", "start-yarn.sh", "start-mapred.sh", "start-balancer.sh",
		"stop-all.sh", "stop-dfs.sh", "stop-yarn.sh", "stop-mapred.sh", "stop-balancer.sh",
		"hadoop-daemon.sh", "hadoop-daemons.sh", "yarn-daemon.sh", "yarn-daemons.sh", "mr-jobhistory-daemon.sh",
	}
)

// Places inside a home.
const (
	settingsFile = "localrun.json"
	bashrcFile   = "libexec/bashrc"
	restoreFile  = "libexec/restore.sh"
	confDir      = "etc/hadoop"
	streamingJar = "share/hadoop/tools/lib/hadoop-streaming-" + version + ".jar"
)

// runVariable names the home of the localrun exec that is running. An installed home's commands defer to it.
const runVariable = "KEYROUTE_HOME"

// home is the absolute path of a HADOOP_HOME.
type home string

func (h home) join(name string) string { return fspath.Join(string(h), name) }

// resolve starts a relative path from the home.
func (h home) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return h.join(path)
}

// layout is the contents of a home, by their names in it.
type layout struct{ files, links map[string]string }

// layoutFor keeps the settings in a file, so that they hold even where a script clears the environment.
func (h home) layoutFor(self string, settings []byte) layout {
	l := layout{files: h.guardFiles(), links: map[string]string{}}
	l.files[settingsFile], l.files[streamingJar] = string(settings), ""
	for _, name := range slices.Concat(launchers, companions) {
		l.links["bin/"+name] = self
	}
	for _, name := range daemonScripts {
		l.links["sbin/"+name] = self
	}
	return l
}

func (h home) write(batch *replace.Batch, l layout) error {
	for name, text := range l.files {
		mode := replace.Plain
		if name == ownProgram {
			mode = replace.Executable
		}
		if err := batch.Write(h.join(name), mode, replace.Bytes([]byte(text))); err != nil {
			return err
		}
	}
	for name, target := range l.links {
		if err := batch.Link(h.join(name), target); err != nil {
			return err
		}
	}
	return nil
}

// variables returns those that point at the home, other than PATH.
func (h home) variables() map[string]string {
	variables := map[string]string{
		"HADOOP_CMD":         h.join("bin/hadoop"),
		"HADOOP_CONF_DIR":    h.join(confDir),
		"YARN_CONF_DIR":      h.join(confDir),
		"HADOOP_LIBEXEC_DIR": h.join("libexec"),
	}
	for _, name := range []string{"HOME", "PREFIX", "INSTALL", "COMMON_HOME", "HDFS_HOME", "MAPRED_HOME", "YARN_HOME"} {
		variables["HADOOP_"+name] = string(h)
	}
	// Hadoop does not define these, but many scripts expect the user's profile to.
	for _, name := range []string{"HADOOP_STREAMING", "HADOOP_STREAMING_JAR", "HADOOP_STREAMING_PATH"} {
		variables[name] = h.join(streamingJar)
	}
	return variables
}

// javaHome satisfies a script that insists on JAVA_HOME. Where there is a Java, other tools will follow the variable to it.
func (h home) javaHome() string {
	if java, err := program.OnPath("java", os.Getenv("PATH")); err == nil {
		if folder := fspath.Dir(fspath.Dir(fspath.WithoutLinks(java))); program.IsFile(fspath.Join(folder, "release")) || program.IsFile(fspath.Join(folder, "../release")) {
			return folder
		}
	}
	return string(h)
}

func (h home) searchPath() string { return h.join("bin") + ":" + h.join("sbin") + ":" }

// export points this process's environment, and so its children's, at the home.
func (h home) export() error {
	variables := h.variables()
	maps.Copy(variables, h.shellFunctions())
	if os.Getenv("JAVA_HOME") == "" {
		variables["JAVA_HOME"] = h.javaHome()
	}
	variables["PATH"] = h.searchPath() + strings.TrimPrefix(os.Getenv("PATH"), h.searchPath())
	variables["PROMPT_COMMAND"] = strings.TrimSpace(h.restoreOnce() + "\n" + os.Getenv("PROMPT_COMMAND"))
	for name, value := range variables {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	// With this set, a launcher would skip the guard's hadoop-env.sh.
	return os.Unsetenv("HADOOP_ENV_PROCESSED")
}

// homeAround returns the home that has a command's file in its bin or sbin.
func homeAround(file string) home { return home(fspath.Join(fspath.Dir(file), "..")) }

// homeOf returns the home that a command belongs to, and its settings.
func homeOf(command string) (h home, settings Settings, err error) {
	path, _ := program.OnPath(command, os.Getenv("PATH"))
	h = homeAround(path)
	if settings, err = h.readSettings(); err != nil {
		// An installed home has its own copy of this program, so it is found through any link to a command.
		self, _ := os.Executable()
		h = homeAround(fspath.WithoutLinks(self))
		settings, err = h.readSettings()
	}
	if err != nil {
		return "", settings, fmt.Errorf("this is localrun, which stands in for Hadoop only under localrun exec, or after localrun install: %w", err)
	}
	if running := home(os.Getenv(runVariable)); settings.IsInstalled && running != "" {
		settings, err = running.readSettings()
		return running, settings, err
	}
	return h, settings, nil
}
