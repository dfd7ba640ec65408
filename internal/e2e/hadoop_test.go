//go:build hadoop

package e2e

import (
	"os"
	"testing"
)

func TestOnHadoop(t *testing.T) {
	// The scripts keep the user's caches of Hadoop and Go, which live under HOME.
	var env []string
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "JAVA_HOME", "HADOOP_HOME", "GOPROXY", "GOFLAGS", "GOTOOLCHAIN"} {
		env = append(env, name+"="+os.Getenv(name))
	}
	runScripts(t, "testdata/hadoop", env...)
}

func TestSlowPartsOfTheManual(t *testing.T) {
	runManual(t, "slow", `hadoop() { scripts/hadoop-streaming "${@:3}"; }`)
}
