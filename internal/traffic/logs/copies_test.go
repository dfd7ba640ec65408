package logs

import "testing"

func isRefused(texts map[string]string) bool {
	folder := Folder{}
	for name, text := range texts {
		folder["logs/"+name] = func() Start { return StartOf([]byte(text)) }
	}
	return folder.RefuseCopies() != nil
}

func TestACopyHasItsLogsNameWithSomethingChanged(t *testing.T) {
	for want, names := range map[bool][]string{
		true: {
			"a.log.gz", "a.log.BZ2", "a.log.bak", "a.log~", "a.log.~2~", "a.log._COPYING_", "a.log.gz.tmp", "a.log.bak.gz",
			"a.log.part", "a.log.crdownload", "a (1).log", "a(2).log.gz", "a - Copy.log", "a_old.log", "Copy of a.log", "a副本.log",
			"a.bak", "A.BAK", "a.txt.gz",
		},
		false: {"a.log.1", "a.log.2.gz", "a.log-2026-03-01.gz", "a-2.log", "ab.log", "b.log", "a.1", "data.log", "a-2.txt"},
	} {
		for _, name := range names {
			if got := isRefused(map[string]string{"a.log": "1\n2\n", name: "1\n2\n"}); got != want {
				t.Errorf("%s: refused is %v", name, got)
			}
		}
	}
}

func TestACopyStartsWithItsLogsLines(t *testing.T) {
	for text, want := range map[string]bool{
		"head\n11\n22\n": true, "head\r\n11\r\n22\r\n": true, "head\n11\n2": true, "head\n11\n22\n33\n": true,
		"head\n11\n23\n": false, "head\n22\n": false, "": false,
	} {
		if got := isRefused(map[string]string{"a.log": "head\n11\n22\n", "a.log.tmp": text}); got != want {
			t.Errorf("%q: refused is %v", text, got)
		}
	}
}
