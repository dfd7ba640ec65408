package standin

import (
	"fmt"

	"keyroute/internal/text/quote"
)

// A script may call an installed Hadoop by its path, and that one could delete real data.
// Three files stand in its way, each for what gets past the one before.

// handOver is NAME-config.sh. Apache's launchers source that from HADOOP_LIBEXEC_DIR
// before they do anything else, so "$0" is the launcher and "$@" its arguments.
const handOver = `for localrun_command in %[1]s/bin/"${0##*/}" %[1]s/sbin/"${0##*/}"; do
	if [ -e "$localrun_command" ]; then exec "$localrun_command" "$@"; fi
done
` + stop

// stop is hadoop-env.sh, which a launcher with a libexec of its own sources from HADOOP_CONF_DIR.
const stop = `echo "localrun exec: stopped $0, which was about to start an installed Hadoop: call hadoop by its name, or through \$HADOOP_HOME" >&2
exit 1
`

// noFileSystem is core-site.xml, for a Java client that needs no launcher. Without
// it, the client would take /data to be local. With it, the client finds no file system.
const (
	noFileSystem = `<configuration>
<property><name>fs.defaultFS</name><value>` + guardFS + `</value></property>
</configuration>
`
	guardFS = "stopped-by-localrun-exec://localhost"
)

// guardFiles returns the text of the guard's files, by their names in the home.
func (h home) guardFiles() map[string]string {
	files := map[string]string{
		confDir + "/hadoop-env.sh": stop,
		confDir + "/core-site.xml": noFileSystem,
	}
	for _, name := range launchers {
		files["libexec/"+name+"-config.sh"] = fmt.Sprintf(handOver, quote.Command(string(h)))
	}
	return files
}
