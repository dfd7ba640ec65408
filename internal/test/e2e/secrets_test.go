package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// Each form is the start of a job's options, or else stands before the command or after the mapper's name.
var secretForms = []struct{ variables, options, arguments string }{
	{options: "-D fs.s3a.secret.key=$S"},
	{options: "-Dfs.s3n.awsSecretAccessKey=$S"},
	{options: "-D mapreduce.map.env=DB_PASSWORD=$S,TZ=UTC"},
	{options: "-D mapreduce.map.env=TZ=UTC,API_TOKEN=$S,LANG=C"},
	{options: "-D mapreduce.reduce.env.MYSQL_PWD=$S"},
	{options: "-D fs.azure.sas.box.account.blob.core.windows.net=$S"},
	{options: `-D "my.url=https://account/box?sv=2024&sig=$S&sp=r"`},
	{options: `-D "my.connection=Server=db;Pwd=$S;Database=x"`},
	{options: `-D mapreduce.job.name=load-postgres://me:$S@db/x`},
	{options: "-conf ../secret.xml"},
	{options: "-jobconf my.password=$S"},
	{options: "-cmdenv DB_PASS=$S"},
	{options: `-cmdenv "A=1 DB_PASS=$S B=2"`},
	{options: "-cmdenv SHORT_TOKEN=${S%??????} -cmdenv LONG_TOKEN=$S"},
	{arguments: "--password $S --verbose"},
	{arguments: "--api-key=$S --verbose"},
	{arguments: "--password '$S and more'"},
	{arguments: "mysql://me:$S@db:3306/x"},
	{variables: "PGPASSWORD=$S"},
}

// The mapper repeats the secret in all that it can write, and the reducer fails.
const leakyJob = `
	export S=$1 TMPDIR=$PWD/run XDG_CACHE_HOME=$PWD/run/cache
	echo "$S" > in
	echo "<configuration><property><name>my.secret</name><value>$S</value></property></configuration>" > secret.xml
	printf '%s\n' '#!/bin/sh' 'echo "login with $S as $*" >&2; env >&2; echo "reporter:counter:$S,$S,1" >&2' \
		'for n in 4080 4090 8186; do printf "%0${n}d$S" 0 >&2; echo >&2; done' \
		'echo "reporter:counter:$S" >&2; echo "$S"' > map.sh
	printf '%s\n' '#!/bin/sh' 'cat >&2; exit 1' > reduce.sh
	job="-input file://$PWD/in -output out -file ../map.sh -file ../reduce.sh -reducer reduce.sh"
	mkdir run; cd run
`

func TestNoSecretIsStored(t *testing.T) {
	const planted = "hunter2-Zx9/q+Planted"
	assertHidden := func(t *testing.T, script string) {
		dir := t.TempDir()
		mustRun(t, dir, leakyJob+script, planted)
		for path, text := range contentsOf(t, filepath.Join(dir, "run")) {
			if strings.Contains(text, "hunter2") || strings.Contains(text, "lanted") {
				t.Errorf("%s has the secret:\n%s", path, text)
			}
			if isReport := strings.HasPrefix(filepath.Base(path), "report"); isReport && !strings.Contains(text, "redacted") {
				t.Errorf("%s was not given the secret:\n%s", path, text)
			}
		}
	}
	for _, form := range secretForms {
		t.Run(form.variables+form.options+form.arguments, func(t *testing.T) {
			t.Parallel()
			job := fmt.Sprintf(`%s $job -mapper "map.sh %s"`, form.options, form.arguments)
			assertHidden(t, fmt.Sprintf(`for format in json html; do
				%[1]s localrun %[2]s -report report-job.$format || test -s report-job.$format
				%[1]s localrun exec --report report-script.$format mapred streaming %[2]s || test -s report-script.$format
			done`, form.variables, job))
		})
	}
	t.Run("the script's own", func(t *testing.T) {
		assertHidden(t, `localrun exec --report report.json sh -c 'mapred streaming $0 -mapper "map.sh $2"; true' "$job" --password "$S"`)
	})
	t.Run("in paths", func(t *testing.T) {
		assertHidden(t, `S=${S/\//%2F}; for scheme in s3n abfs hdfs; do
			place=$scheme://me:$S@lake/$scheme
			localrun exec --report report-$scheme.json --expect "$place/absent=../map.sh" sh -ec \
				'echo a | hadoop fs -put - $0/in; mapred streaming -input $0/in -output $0/out -mapper cat' $place || true
			done; test $(find .hdfs -name _SUCCESS | wc -l) = 3; test -z "$(find . -name '*hunter2*')"`)
	})
}
