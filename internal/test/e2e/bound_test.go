package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"keyroute/internal/hadoop/codec"
	"keyroute/internal/test/testbin"
)

// Linux starts a process's peak memory at its parent's. So a job is started by a
// fresh copy of the test binary, which is small, and which prints the job's peak.
const peakVariable = "KEYROUTE_PRINT_PEAK"

func init() {
	if os.Getenv(peakVariable) == "" {
		return
	}
	job := exec.Command(os.Args[1], os.Args[2:]...)
	job.Stderr = os.Stderr
	if err := job.Run(); err != nil {
		os.Exit(1)
	}
	fmt.Print(job.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10)
	os.Exit(0)
}

func skipUnlessPeakIsKnown(t *testing.T) {
	if runtime.GOOS != "linux" || testbin.Raced() || os.Getenv("KEYROUTE_COVER") != "" {
		t.Skip("needs Linux's account of peak memory, without the race detector's or coverage's share")
	}
}

// peakMiB runs one of the commands in dir, and returns its peak memory.
func peakMiB(t *testing.T, dir, command string) int {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	words := strings.Fields(command)
	words[0] = filepath.Join(testbin.Dir(t), words[0])
	job := exec.Command(self, words...)
	job.Dir, job.Stderr, job.Env = dir, &stderr, append(os.Environ(), peakVariable+"=1")
	out, err := job.Output()
	peak, parseErr := strconv.Atoi(string(out))
	if err != nil || parseErr != nil {
		t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return peak
}

// Enough files for every worker, with twice as much text in all as the memory.
const (
	boundFiles     = 64
	boundFileBytes = 512 << 10
	boundMemoryMiB = 16
)

func writeFiles(dir, suffix string, appendRow func(line []byte, key uint64) []byte) error {
	random := rand.New(rand.NewPCG(1, 0))
	for i := range boundFiles {
		file, err := os.Create(filepath.Join(dir, fmt.Sprint(i, suffix)))
		if err != nil {
			return err
		}
		var encoder io.WriteCloser
		if encoder, err = codec.Encode(suffix, file, 1); err != nil {
			return err
		}
		out := bufio.NewWriter(encoder)
		var line []byte
		for size := 0; size < boundFileBytes; size += len(line) {
			line = appendRow(line[:0], 13_000_000_000+random.Uint64N(200_000))
			_, _ = out.Write(line) // Flush reports any error
		}
		if err := errors.Join(out.Flush(), encoder.Close(), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// The bound is the flag, plus 20 MiB, plus 1 MiB for each worker.
func TestMemoryFlagIsABound(t *testing.T) {
	skipUnlessPeakIsKnown(t)
	var columns []string
	for column := 2; column <= 201; column++ {
		columns = append(columns, strconv.Itoa(column))
	}
	row := func(before, after string) func([]byte, uint64) []byte {
		return func(line []byte, key uint64) []byte {
			return append(strconv.AppendUint(append(line, before...), key, 10), after...)
		}
	}
	const gzipOutput = "-D mapred.output.compress=true -D mapred.output.compression.codec=org.apache.hadoop.io.compress.GzipCodec"
	for _, c := range []struct {
		name, suffix string
		appendRow    func([]byte, uint64) []byte
		jobs         []string
	}{
		{"wide rows", "", row("", strings.Repeat("\t7", 200)+"\n"), []string{"traffic --key 1 --values " + strings.Join(columns, ",")}},
		{"long keys", "", row(strings.Repeat("k", 1000), "\t1\t2\n"), []string{
			"traffic --key 1 --values 2,3 --key-type text",
			"-mapper cat -reducer cat -numReduceTasks 64",
		}},
		{"compressed", ".zst", row("1\t", "\t"+strings.Repeat("x", 40)+"\t5\t7\t200\n"), []string{
			"traffic",
			gzipOutput + " -mapper cat -reducer NONE",
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			in := t.TempDir()
			if err := writeFiles(in, c.suffix, c.appendRow); err != nil {
				t.Fatal(err)
			}
			for _, job := range c.jobs {
				for _, workers := range []int{1, 8, 64} {
					args := fmt.Sprintf("localrun %s --memory %dMiB --jobs %d --input %s --output out", job, boundMemoryMiB, workers, in)
					peak := peakMiB(t, t.TempDir(), args)
					t.Logf("%.50s, %d workers: %d MiB", job, workers, peak)
					if bound := boundMemoryMiB + 20 + workers; peak > bound {
						t.Errorf("%s: a peak of %d MiB, above the bound of %d", args, peak, bound)
					}
				}
			}
		})
	}
}

// Many keys make many small runs, and every reduce task holds some rows of each.
func TestMemoryFlagIsABoundForManyKeys(t *testing.T) {
	skipUnlessPeakIsKnown(t)
	const rows, keys, memoryMiB = 3_000_000, 1_000_000, 64
	random := rand.New(rand.NewPCG(1, 0))
	var log []byte
	for range rows {
		log = append(log, "1\t"...)
		log = strconv.AppendUint(log, 13_000_000_000+6007*random.Uint64N(keys), 10)
		log = append(log, "\t5\t7\t200\n"...)
	}
	in := filepath.Join(t.TempDir(), "in")
	if err := os.WriteFile(in, log, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, workers := range []int{16, 64} {
		args := fmt.Sprintf("localrun traffic --memory %dMiB --jobs %d --input %s --output out", memoryMiB, workers, in)
		peak := peakMiB(t, t.TempDir(), args)
		t.Logf("%d workers: %d MiB", workers, peak)
		if bound := memoryMiB + 20 + workers; peak > bound {
			t.Errorf("%s: a peak of %d MiB, above the bound of %d", args, peak, bound)
		}
	}
}

// Tasks and their stderr are recorded on disk, however many jobs a script has.
func TestRecordsDoNotCountAgainstMemory(t *testing.T) {
	skipUnlessPeakIsKnown(t)
	dir := t.TempDir()
	const prepare = `seq 2000 > in; seq -f '%080g' 800 > noise; echo 'cat; cat noise >&2' > map.sh
		echo 'for n in $(seq 10); do mapred streaming -D mapreduce.job.maps=60 -files map.sh,noise \
			-input file://$PWD/in -output $n -mapper "sh map.sh" 2> /dev/null; done' > script.sh`
	if _, stderr, err := bash(t, dir, prepare+"; { echo '#!/bin/sh'; cat map.sh; } > noisy.sh"); err != nil {
		t.Fatal(err, stderr)
	}
	const resources, bound = " -memory 16MiB -jobs 2 ", 16 + 20 + 2
	for args, limit := range map[string]int{
		"-D mapreduce.job.maps=400 -files noisy.sh,noise" + resources + "-quiet -input in -output a -mapper noisy.sh -report a.json": bound,
		"exec --fresh" + resources + "--report b.json sh script.sh":                                                                  bound,
		"exec --fresh" + resources + "--report b.html sh script.sh":                                                                  bound,
		// Each reducer may add 300 bytes.
		resources + "-quiet -input in -output c -mapper cat -numReduceTasks 100000 -lazyOutput -report c.json": bound + 29,
	} {
		if peak := peakMiB(t, dir, "localrun "+args); peak > limit {
			t.Errorf("%s: a peak of %d MiB, above %d", args, peak, limit)
		}
	}
}

func TestLongLinesAreNotCopiedOften(t *testing.T) {
	skipUnlessPeakIsKnown(t)
	dir := t.TempDir()
	const lineMiB = 32
	line := strings.Repeat("x", lineMiB<<20) + "\t1\n"
	if err := os.WriteFile(filepath.Join(dir, "in"), []byte("c"+line+"b"+line+"a"+line), 0o600); err != nil {
		t.Fatal(err)
	}
	// A reduce task holds a line of each run, and the one that its command has written.
	if peak := peakMiB(t, dir, "localrun -memory 16MiB -jobs 1 -input in -output out -mapper cat -reducer cat"); peak > 16+21+4*lineMiB {
		t.Errorf("a peak of %d MiB", peak)
	}
}
