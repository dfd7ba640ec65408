package engine

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"keyroute/internal/engine/output"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/engine/tally"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/text/decimal"
)

// sumJob adds up the numbers of the rows that have each key.
type sumJob struct {
	keys     []string // by row
	textKeys bool
	reducers int
}

const taskRows = 500

func (s sumJob) run(t *testing.T, resources Resources) (parts []string, result Result) {
	sum := Sum{Resources: resources, Tasks: len(s.keys) / taskRows, Width: 1, PartitionOf: partition.Hash(s.reducers), Work: s.work}
	job := Job{Resources: resources, Reducers: s.reducers, Map: sum.Map, Reduce: s.reduce, Divisible: true, Progress: &Progress{}}
	err := output.Write(t.Context(), "", func(folder *output.Folder) (err error) {
		result, err = job.Run(t.Context(), folder)
		for p := 0; p < s.reducers && err == nil; p++ {
			var part []byte
			part, err = os.ReadFile(filepath.Join(folder.Dir(), output.PartName(p)))
			parts = append(parts, string(part))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return parts, result
}

func (s sumJob) work(_ context.Context, tasks iter.Seq[int], add func(*tally.Batch) error) error {
	var batch tally.Batch
	batch.Resize(taskRows, 1, s.textKeys)
	for task := range tasks {
		for i, key := range s.keys[task*taskRows:][:taskRows] {
			batch.Values[0][i] = uint64(task*taskRows + i)
			if s.textKeys {
				batch.Texts[i] = append(batch.Texts[i][:0], key...)
			} else {
				batch.Digits[i] = decimal.ParseKey([]byte(key))
			}
		}
		if err := add(&batch); err != nil {
			return err
		}
	}
	return nil
}

func (s sumJob) reduce(_ context.Context, _ int, in *shuffle.Merge, part io.Writer) error {
	out := bufio.NewWriter(part)
	err := tally.Read(in, 1, s.textKeys, func(batch *tally.Batch) error {
		for row := range batch.Len() {
			fmt.Fprintf(out, "%s %d\n", batch.Key(row, new([16]byte)), batch.Values[0][row])
		}
		return nil
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

func (s sumJob) model() []string {
	sums := map[string]int{}
	for row, key := range s.keys {
		sums[key] += row
	}
	parts, partitionOf := make([]strings.Builder, s.reducers), partition.Hash(s.reducers)
	for _, key := range slices.Sorted(maps.Keys(sums)) {
		fmt.Fprintf(&parts[partitionOf([]byte(key))], "%s %d\n", key, sums[key])
	}
	texts := make([]string, s.reducers)
	for p := range parts {
		texts[p] = parts[p].String()
	}
	return texts
}

func drawKeys(rows int, key func(row int) int) []string {
	keys := make([]string, rows)
	for row := range keys {
		keys[row] = strconv.Itoa(key(row))
	}
	return keys
}

// The shapes reach a worker's own table, the shards, the bypass, and changes between them.
func TestSumsNeverDependOnTheKeysShapeOrOnResources(t *testing.T) {
	const rows, phones = 150_000, 13_000_000_000
	random := rand.New(rand.NewPCG(1, 0))
	for i, shape := range []struct {
		name string
		key  func(row int) int
	}{
		{"repeating", func(int) int { return phones + random.IntN(50_000) }},
		{"distinct, of any length", func(int) int { return random.IntN(1 << (20 + random.IntN(29))) }},
		{"rising", func(row int) int { return phones + row }},
		{"distinct, then one key", func(row int) int { return phones + max(120_000-row, 0)*7919 }},
	} {
		job := sumJob{keys: drawKeys(rows, shape.key), reducers: []int{3, 1, 200, 1}[i]}
		want := job.model()
		for _, resources := range []Resources{{64 << 10, 1}, {4 << 20, 4}, {1 << 30, 3}} {
			for _, job.textKeys = range []bool{false, true} {
				got, result := job.run(t, resources)
				if !slices.Equal(got, want) {
					t.Errorf("%s keys, as text: %v, %+v: the sums differ from the model", shape.name, job.textKeys, resources)
				}
				if resources.Memory < 1<<20 && result.MergedAhead == 0 {
					t.Errorf("%s keys, %+v: the test did not reach merging ahead", shape.name, resources)
				}
			}
		}
	}
}

func TestOneLargePartKeepsManyWorkersBusy(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	job := sumJob{keys: drawKeys(500_000, func(int) int { return 13_000_000_000 + random.IntN(7_000_000_000) }), reducers: 1}
	want := job.model()
	for _, workers := range []int{8, 32, 64} {
		got, result := job.run(t, Resources{Memory: 1 << 30, Workers: workers})
		if !slices.Equal(got, want) || result.Pieces < workers || result.MergedAhead > 0 {
			t.Errorf("%d workers: %d pieces, %d bytes merged ahead, right sums: %v", workers, result.Pieces, result.MergedAhead, slices.Equal(got, want))
		}
	}
}

func TestFewerWorkersRunWhereMemoryIsShort(t *testing.T) {
	const mib = 1 << 20
	for _, c := range []struct {
		have          Resources
		reserve       int
		running, left int
	}{
		{Resources{1024 * mib, 64}, 0, 64, 1024 * mib},
		{Resources{16 * mib, 64}, 0, 16, 16 * mib},
		{Resources{64 * mib, 64}, 8 * mib, 4, 32 * mib},
		{Resources{1024 * mib, 2}, 8 * mib, 2, 1008 * mib},
		{Resources{1 << 10, 2}, 8 * mib, 1, 512},
	} {
		if got := c.have.Reserve(c.reserve); got.Running() != c.running || got.Memory != c.left {
			t.Errorf("%+v: %d workers and %d bytes", c, got.Running(), got.Memory)
		}
	}
}
