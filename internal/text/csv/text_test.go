package csv

import "testing"

func TestAppendText(t *testing.T) {
	for text, want := range map[string]string{
		"":                 "",
		"13800000001":      "13800000001",
		"2024-03-01":       "2024-03-01",
		"0":                "0",
		"01012345678":      "'01012345678",
		"1234567890123456": "'1234567890123456",
		"=1+1":             "'=1+1",
		"+1":               "'+1",
		" -1":              "' -1",
		`@A(1,"b")`:        `"'@A(1,""b"")"`,
		"a;=1":             `"a;=1"`,
		"\xc9\xcf\xd0\xd0": "上行",
	} {
		if got := string(AppendText(nil, []byte(text))); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
