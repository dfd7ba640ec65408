//go:build hadoop

package e2e

import (
	"os"
	"strings"
	"testing"

	"keyroute/internal/text/quote"
)

func TestOnHadoop(t *testing.T) {
	// The scripts keep the user's caches of Hadoop and Go, which live under HOME.
	var env []string
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "JAVA_HOME", "HADOOP_HOME", "GOPROXY", "GOFLAGS", "GOTOOLCHAIN"} {
		env = append(env, name+"="+os.Getenv(name))
	}
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "PIP_") {
			env = append(env, variable)
		}
	}
	runScripts(t, "testdata/hadoop", env...)
}

func TestSlowPartsOfTheManual(t *testing.T) {
	runManual(t, "slow", func(script string) string { return hadoopCommand + script })
	runManual(t, "cluster", func(script string) string {
		return quote.Command("scripts/with-cluster", "bash", "-ec", hadoopCommand+script)
	})
}

// hadoopCommand stands for an installation's launcher. The classes that it starts are Hadoop's own.
const hadoopCommand = `hadoop() {
	case $1 in
	jar) scripts/hadoop-streaming "${@:3}" ;;
	fs) scripts/hadoop/run-java org.apache.hadoop.fs.FsShell "${@:2}" ;;
	*) false ;;
	esac
}
`
