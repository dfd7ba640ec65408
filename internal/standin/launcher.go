package standin

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/engine/machine"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/hadoop/uri"
	"keyroute/internal/process"
	"keyroute/internal/standin/fsshell"
	"keyroute/internal/standin/hdfs"
	"keyroute/internal/standin/history"
	"keyroute/internal/text/quote"
)

// IsCommand reports whether program, the first word of a command line, names one of Hadoop's commands.
func IsCommand(program string) bool {
	name := filepath.Base(program)
	return slices.Contains(slices.Concat(launchers, companions, daemonScripts), name)
}

// Main runs the Hadoop command that program names, and returns its exit status.
func Main(program string, args []string) int {
	name := filepath.Base(program)
	if slices.Contains(daemonScripts, name) {
		return 0
	}
	if name == "jps" {
		return jps(args)
	}
	followShell()
	process.Stdout() // a closed one becomes an error to handle, as it is in Java

	status := 1
	c, err := newClient(program)
	if err == nil {
		status, err = c.launch(name, args)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %s\n", name, quote.Message(err.Error()))
	}
	return status
}

// client is one call of a launcher.
type client struct {
	home      home
	settings  Settings
	namespace *hdfs.Namespace
	confDir   string
}

func newClient(program string) (c *client, err error) {
	c = &client{}
	if c.home, c.settings, err = homeOf(program); err != nil {
		return nil, err
	}
	c.confDir = cmp.Or(os.Getenv("HADOOP_CONF_DIR"), c.home.join(confDir))
	if c.settings.IsInstalled {
		c.settings.User, c.settings.Resources = userName(), machine.Resources()
		c.settings.Folder = c.home.resolve(c.settings.Folder)
		err = c.settings.makeFolder()
	}
	// For the job's tasks, if the script has changed its variables.
	if err = cmp.Or(err, c.home.export()); err != nil {
		return nil, err
	}
	user := cmp.Or(os.Getenv(userVariable), c.settings.User)
	c.namespace, err = c.settings.openHDFS(user, c.settings.IsInstalled || user != c.settings.User)
	return c, err
}

const knownCommands = "fs, dfs, jar, streaming, job, application, logs, version, classpath, getconf, namenode -format, and dfsadmin -safemode and -report"

// launch runs a subcommand, after the launcher's own options. An error is still to be printed.
func (c *client) launch(launcher string, args []string) (status int, err error) {
	if launcher == "madoop" {
		return c.madoop(args)
	}
	for len(args) > 1 && slices.Contains([]string{"--config", "--loglevel", "--daemon"}, args[0]) {
		switch args[0] {
		case "--config":
			c.confDir = args[1]
		case "--daemon": // today's form of hadoop-daemon.sh
			return 0, nil
		}
		args = args[2:]
	}
	if len(args) == 0 {
		return 1, errors.New("give a subcommand; localrun exec has " + knownCommands)
	}

	subcommand, args := args[0], args[1:]
	switch launcher + " " + subcommand {
	case "hadoop fs", "hadoop dfs", "hdfs dfs":
		return c.fs(args)
	case "hadoop jar", "yarn jar":
		return c.jar(args), nil
	case "mapred streaming", "hadoop streaming":
		return c.streaming(args), nil
	case "mapred job", "hadoop job":
		return c.ask(history.Store.Job, args)
	case "yarn application", "yarn app":
		return c.ask(history.Store.Application, args)
	case "yarn logs":
		return c.ask(history.Store.Logs, args)
	case "hdfs getconf":
		return c.getconf(args)
	}
	return c.chore(launcher, subcommand, args)
}

// configure puts the site's files before those of -conf, and applies fs.defaultFS.
func (c *client) configure(options jobconf.Options) error {
	var siteFiles []string
	for _, name := range []string{"core-site.xml", "mapred-site.xml"} {
		file := fspath.Join(c.confDir, name)
		// The guard's own file sets nothing for us, and is read again at each step that needs a property.
		if text, err := os.ReadFile(file); !errors.Is(err, fs.ErrNotExist) && c.confDir != "" && string(text) != noFileSystem {
			siteFiles = append(siteFiles, file)
		}
	}
	options["conf"] = append(siteFiles, slices.DeleteFunc(options["conf"], warnIfMissing)...)

	properties, err := options.Properties()
	defaultFS := properties(property.DefaultFS)
	if err != nil || defaultFS == "" || defaultFS == guardFS {
		return err
	}
	return c.namespace.SetDefaultFS(defaultFS)
}

// warnIfMissing reports whether a -conf file is missing. Hadoop passes over such a file in silence.
func warnIfMissing(location string) bool {
	path, _ := uri.LocalPath(location) // a bad one is refused later
	_, err := os.Stat(path)
	isMissing := path != "" && errors.Is(err, fs.ErrNotExist)
	if isMissing {
		(&jobLog{ctx: context.Background()}).log("WARN", "localrun", "-conf %s does not exist, so it sets nothing", location)
	}
	return isMissing
}

// takeGenericOptions applies the options, such as -D, that may come before a command, and returns the rest.
func (c *client) takeGenericOptions(args []string) (options jobconf.Options, rest []string, err error) {
	end := 0
	for end < len(args) {
		if slices.Contains([]string{"-D", "-conf", "-fs", "-jt"}, args[end]) {
			end = min(end+2, len(args))
		} else if strings.HasPrefix(args[end], "-D") {
			end++
		} else {
			break
		}
	}
	if options, _, err = jobconf.Parse(args[:end], takesNoValue); err != nil {
		return nil, nil, err
	}
	return options, args[end:], c.configure(options)
}

func takesNoValue(string) bool { return false }

func (c *client) fs(args []string) (int, error) {
	_, args, err := c.takeGenericOptions(args)
	if err != nil {
		return 1, err
	}
	return fsshell.Run(c.namespace, args), nil
}

// ask has the history answer a question.
func (c *client) ask(answer func(history.Store, io.Writer, []string) (int, error), args []string) (int, error) {
	_, args, err := c.takeGenericOptions(args)
	if err != nil {
		return 1, err
	}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	return answer(historyOf(c.namespace), out, args)
}

// statusBadJar is what Hadoop exits with when it cannot run a jar.
const statusBadJar = 255

func (c *client) jar(args []string) int {
	s := c.newSubmission(args)
	switch {
	case len(args) == 0 || strings.HasPrefix(args[0], "-"):
		s.refusal = launchError{errors.New("jar needs the Streaming jar's name first; if a variable should hold it, that one is empty"), statusBadJar}
	case !isStreamingJar(args[0]):
		s.refusal = launchError{fmt.Errorf("%s is not the Streaming jar, so it needs a JVM: run it on Hadoop", args[0]), statusBadJar}
	default:
		return c.streaming(args[1:])
	}
	return s.submit()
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
