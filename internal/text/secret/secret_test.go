package secret

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestOnlySecretsAreHidden(t *testing.T) {
	// | separates the words of a command, and # stands for Hidden.
	for command, want := range map[string]string{
		"-D|fs.s3a.secret.key=a b,c=d":                   "-D|fs.s3a.secret.key=#",
		"mapreduce.map.env=A=1,DB_PASS=x,y z,TZ=UTC":     "mapreduce.map.env=A=1,DB_PASS=#,TZ=UTC",
		"map.py --password abc --passes 3":               "map.py --password # --passes 3",
		`map.py --token="a b c" rest`:                    `map.py --token="#" rest`,
		"./run.sh|--password|1|--top|1":                  "./run.sh|--password|#|--top|1",
		"./run.sh|--no-password|--top|1":                 "./run.sh|--no-password|--top|1",
		"DB_PASS=root|/rooted/root|uproot":               "DB_PASS=#|/rooted/#|uproot",
		"A_TOKEN=abcdefgh|B_TOKEN=efghijkl|abcdefghijkl": "A_TOKEN=#|B_TOKEN=#|#",
		"s3n://KEY:a/b+c@lake/a@b,s3://x/y":              "s3n://KEY:#@lake/a@b,s3://x/y",
		"redis://:p@ssword@host:6379":                    "redis://:#@host:6379",
		"hdfs://host:8020/user/a@b|abfs://box@site/":     "hdfs://host:8020/user/a@b|abfs://box@site/",
		"TOKENIZER=words|PASSWORD_FILE=/etc/secrets":     "TOKENIZER=words|PASSWORD_FILE=/etc/secrets",
		"DB_PASSWORD_PROFILE=abc|SAS_HOME=/opt/sas":      "DB_PASSWORD_PROFILE=#|SAS_HOME=/opt/sas",
		"http://[::1]:80,bob@x|http://a:80/?e=b@c":       "http://[::1]:80,bob@x|http://a:80/?e=b@c",
		"pg://u:1234?rest@h":                             "pg://u:#@h",
		"pg://u:1234,rest@h":                             "pg://u:#@h",
		"use.token=true|compress=true":                   "use.token=true|compress=true",
	} {
		words := strings.Split(command, "|")
		got := strings.Join(Collect(words).HideWords(words), "|")
		if diff := cmp.Diff(want, strings.ReplaceAll(got, Hidden, "#")); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAValueIsHiddenWhereverItStands(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[A-Z0-9 ,;&=/@%\\é]{6,40}`).Draw(t, "value")
		around := rapid.StringMatching(`[a-z :/=\n]{0,20}`)
		before, after := around.Draw(t, "before"), around.Draw(t, "after")
		var secrets Set
		secrets.Add("my.password=" + value)
		if got := secrets.Hide(before + value + after); strings.Contains(got, value) || strings.ToLower(got) != got {
			t.Errorf("got %q", got)
		}
	})
}

func FuzzHidingLeavesNoPasswordInAURI(f *testing.F) {
	f.Add(`a --password 'b c' x://u:p@h ,TOKEN=\"`)
	f.Fuzz(func(t *testing.T, word string) {
		var secrets Set
		secrets.Add(word)
		if got := secrets.Hide(word + " db://user:\x00planted@host"); strings.HasSuffix(got, "planted@host") {
			t.Errorf("got %q", got)
		}
	})
}
