package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keyroute/internal/test/testbin"
)

// usedFiles creates a file of each kind. The empty ones are those that only their use can protect from a report.
const usedFiles = `
	mkdir logs lib bin
	printf '1,13800000001,5,7,200\n' | tee in uploaded piped shown > logs/a
	printf '#!/bin/sh\ncat\n' | tee map.sh combine.sh reduce.sh > bin/on-path
	echo '{ print }' > script.awk
	echo '{"stop": []}' | tee config.json module.py > lib/words.json
	: | tee logs/empty empty.json lib/empty.py > empty.sh
	echo '<configuration/>' > conf.xml
	echo '138,a' > rules
	echo 'old' > golden.txt
	tar -cf archive.tar config.json
	cat > run.sh <<-'END'
		#!/bin/sh
		set -e
		hadoop fs -put uploaded /uploaded
		hadoop fs -cat file://$PWD/shown
		hadoop fs -put - /piped < piped
		mapred streaming -conf conf.xml -files map.sh,config.json,empty.json,lib -archives archive.tar \
			-input file://$PWD/in -input file://$PWD/logs -output /out -mapper map.sh -reducer on-path
	END
	chmod +x *.sh bin/*`

// Each command has %s where an option that writes a file goes.
var sparingRuns = []struct {
	command string
	options []string
	used    string
}{
	{
		"localrun -conf conf.xml -files map.sh,config.json,empty.json,lib -archives archive.tar %s -input in -input logs -output out -mapper map.sh",
		[]string{"-report ", "-update -expect "},
		"in logs logs/a logs/empty map.sh config.json empty.json lib lib/words.json lib/empty.py archive.tar conf.xml",
	},
	{
		"localrun %s -input in -output out -mapper 'awk -f script.awk' -combiner 'sh -c \"./combine.sh; sh empty.sh; : python3 -um module\"' -reducer on-path",
		[]string{"-report ", "-update -expect "},
		"script.awk module.py combine.sh empty.sh bin bin/on-path",
	},
	{
		"partitioner run --rules rules -- localrun %s -input in -output out -mapper map.sh -reducer reduce.sh",
		[]string{"-report ", "-update -expect "},
		"rules map.sh reduce.sh",
	},
	{"localrun %s -input in -expect golden.txt -mapper cat", []string{"-report "}, "golden.txt"},
	{
		"localrun traffic %s --rules rules --input logs --input - --output out < piped",
		[]string{"--report ", "--rejects "},
		"logs logs/a logs/empty piped rules",
	},
	{
		"localrun exec --fresh %s ./run.sh",
		[]string{"--report ", "--update --expect /out="},
		"run.sh uploaded piped shown in logs logs/a logs/empty map.sh bin/on-path config.json empty.json lib/empty.py archive.tar conf.xml",
	},
	{
		"localrun exec --fresh %s sh -c 'hadoop fs -put in /out; localrun exec --fresh ./run.sh'",
		[]string{"--report ", "--update --expect /out="},
		"map.sh empty.json",
	},
}

func TestNoOptionReplacesAFileThatTheRunUses(t *testing.T) {
	aliases := map[string]string{"name": "alias=$1", "link": "alias=link; ln -s $1 link", "hard link": "alias=hard; ln $1 hard"}
	for number, run := range sparingRuns {
		for _, option := range run.options {
			t.Run(fmt.Sprint(number, " ", option), func(t *testing.T) {
				t.Parallel()
				command := "PATH=$PWD/bin:$PATH; rm -rf out; " + fmt.Sprintf(run.command, option+"$alias")
				dir := t.TempDir()
				mustRun(t, dir, usedFiles)
				for file := range strings.FieldsSeq(run.used) {
					for way, makeAlias := range aliases {
						if info, _ := os.Stat(filepath.Join(dir, file)); info.IsDir() && way == "hard link" {
							continue
						}
						before := contentsOf(t, dir)
						_, stderr, err := bash(t, dir, "trap 'rm -f link hard' EXIT; "+makeAlias+"; "+command, file)
						if err == nil || !isRefusal(stderr) {
							t.Errorf("%s by %s: got %v\n%s", file, way, err, stderr)
						}
						if diff := cmp.Diff(before, contentsOf(t, dir)); diff != "" {
							t.Fatalf("%s by %s:\n%s", file, way, diff)
						}
					}
				}
				// With a path of its own, the same run writes the file.
				_, _, _ = bash(t, dir, "alias=new.txt; "+command)
				if _, err := os.Stat(filepath.Join(dir, "new.txt")); err != nil {
					t.Error(err)
				}
			})
		}
	}
}

func isRefusal(stderr string) bool {
	for _, words := range []string{"would replace", "exists and is not a", "is a directory", "are one path"} {
		if strings.Contains(stderr, words) {
			return true
		}
	}
	return false
}

func mustRun(t *testing.T, dir, script string, args ...string) {
	t.Helper()
	if stdout, stderr, err := bash(t, dir, script, args...); err != nil {
		t.Fatalf("%v\n%s%s", err, stdout, stderr)
	}
}

// contentsOf returns the text of each file in a folder, by its path.
func contentsOf(t *testing.T, dir string) map[string]string {
	contents := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			contents[path] = read(t, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func TestTwoUsersShareAnInstalledHome(t *testing.T) {
	if _, _, err := bash(t, t.TempDir(), "setpriv --reuid 1 true"); err != nil || os.Getenv("KEYROUTE_COVER") != "" {
		t.Skip("needs root and setpriv, to be two users who write no coverage")
	}
	const script = `
		cd "$(mktemp -d)"; trap 'rm -rf "$PWD"' EXIT; chmod 755 .; umask 022
		"$2/localrun" install home; echo a | home/bin/hadoop fs -put - s3://lake/in
		home/bin/mapred streaming -input s3://lake/in -output out -mapper cat
		chgrp 4321 home/hdfs; chmod $1 home/hdfs; "$2/localrun" install home
		for user in 65534 1 65534; do
			setpriv --reuid $user --regid $user --groups 4321 sh -ec '
				PATH=$PWD/home/bin:$PATH; umask 077
				echo a | hadoop fs -put - in$$
				mapred streaming -input in$$ -output out$$ -mapper cat
				mapred streaming -input in$$ -output s3://lake/$$ -mapper cat
				mapred job -list all | grep "^ *job_" | cut -f 5 | uniq | wc -l | grep -qx 1'
		done`
	for _, mode := range []string{"1777", "777", "2770", "770"} {
		mustRun(t, t.TempDir(), script, mode, testbin.Dir(t))
	}
}
