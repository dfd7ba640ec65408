//go:build hadoop

package conformance

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const assignedKeys = 100_000

func TestAssignAgreesWithHadoopsPartitioners(t *testing.T) {
	program := command(t, "partitioner")
	rows := randomRows(newDice(0))
	for _, tc := range []struct{ name, reducers, keyFields, keySpec string }{
		{name: "hash", reducers: "7"},
		{name: "hash-many", reducers: "1999"},
		{name: "first-field", reducers: "31", keyFields: "2", keySpec: "-k1,1"},
		{name: "open-range", reducers: "1000", keyFields: "3", keySpec: "-k2"},
		{name: "byte-ranges", reducers: "61", keyFields: "3", keySpec: "-k3.2,3.4 -k1.2,2.1"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			flags := []string{"assign", "--reducers", tc.reducers}
			properties := []string{"-Dmapreduce.job.reduces=" + tc.reducers}
			if tc.keySpec != "" {
				flags = append(flags, "--key-fields", tc.keyFields, "--key-spec", tc.keySpec)
				properties = append(properties,
					"-Dmapred.partitioner.class="+hadoopLib+"KeyFieldBasedPartitioner",
					"-Dstream.num.map.output.key.fields="+tc.keyFields,
					"-Dmapreduce.partition.keypartitioner.options="+tc.keySpec)
			}
			want := assign(t, javaCommand(t, "Assign", properties...), rows)
			got := assign(t, exec.Command(program, flags...), rows)
			for i := range want {
				if got[i] != want[i] {
					t.Fatalf("seed %d, line %d: Hadoop gives %q, partitioner %q", *seed, i+1, want[i], got[i])
				}
			}
		})
	}
}

// randomRows returns rows of one to four fields, any of which may be empty.
func randomRows(d dice) string {
	var rows strings.Builder
	for range assignedKeys {
		fields := make([]string, d.between(1, 4))
		for i := range fields {
			fields[i] = d.word(d.alphabet(), 0, 12)
		}
		rows.WriteString(strings.Join(fields, "\t") + "\n")
	}
	return rows.String()
}

// assign feeds rows to cmd, and returns the line that it prints for each.
func assign(t *testing.T, cmd *exec.Cmd, rows string) []string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(rows), &stderr
	out, err := cmd.Output()
	lines := slices.Collect(strings.Lines(string(out)))
	if err != nil || len(lines) != assignedKeys {
		t.Fatalf("%s: %d lines for %d rows, error %v\n%s", cmd, len(lines), assignedKeys, err, &stderr)
	}
	return lines
}
