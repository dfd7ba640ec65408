package jobconf

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWords(t *testing.T) {
	for text, want := range map[string][]string{
		`cut  -d',' -f 2`:        {"cut", "-d", ",", "-f", "2"},
		`a "b 'c'" '' d\ e 'f g`: {"a", "b 'c'", `d\`, "e", "f g"},
		"a\tb":                   {"a\tb"},
	} {
		if diff := cmp.Diff(want, newCommand("mapper", text).Words); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestShellSyntax(t *testing.T) {
	for text, want := range map[string]bool{
		"cat | sort": true, "cat >out": true, "cat 2>&1": true, "a && b": true, "cat < in": true,
		"cut -d | -f 1": false, "tr | ,": false, "grep '|'": false, "sh -c 'a | b'": false, "head -n 12": false, "grep -E a|b": false,
	} {
		if got := newCommand("mapper", text).ShellSyntax() != ""; got != want {
			t.Errorf("%q: %v, want %v", text, got, want)
		}
	}
}

func TestNearMiss(t *testing.T) {
	for name, want := range map[string]string{
		"mapreduce.job.reduce":            "mapreduce.job.reduces",
		"mapreduce.job.reducers":          "mapreduce.job.reduces",
		"mapreduce.reduce.tasks":          "mapreduce.job.reduces",
		"mapred.job.reduces":              "mapreduce.job.reduces",
		"stream.num.map.output.key.field": "stream.num.map.output.key.fields",
		"stream.map.input.ignorekey":      "stream.map.input.ignoreKey",
		"mapreduce.job.reduces":           "", "mapreduce.map.memory.mb": "", "mapreduce.job.queuename": "", "app.name": "", "job.name": "",
		"mapreduce.map.speculative": "", "mapreduce.task.io.sort.mb": "", "mapred.job.queue.name": "", "mapreduce.reduce.java.opts": "",
	} {
		if got := nearMiss(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func FuzzWordsLoseOnlySpacesAndQuotes(f *testing.F) {
	f.Add(`awk -F',' "{ print 'a' }" 'open`)
	f.Fuzz(func(t *testing.T, text string) {
		strip := strings.NewReplacer(" ", "", "'", "", `"`, "")
		if words := newCommand("mapper", text).Words; strip.Replace(strings.Join(words, "")) != strip.Replace(text) {
			t.Errorf("%q became %q", text, words)
		}
	})
}
