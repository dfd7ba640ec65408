package engine

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keyroute/internal/engine/output"
	"keyroute/internal/engine/shuffle"
	"keyroute/internal/hadoop/partition"
)

type pair struct{ key, value string }

func sortSplit(split []pair, run *shuffle.RunWriter, memory int, partitionOf partition.Func) error {
	sorter := shuffle.NewSorter(memory)
	defer sorter.Close()
	sorter.Run = run
	for _, p := range split {
		if err := sorter.Add(partitionOf([]byte(p.key)), []byte(p.key+p.value), len(p.key)); err != nil {
			return err
		}
	}
	return sorter.Flush()
}

func randomSplits(random *rand.Rand, records int) [][]pair {
	splits, shared := make([][]pair, 1+random.IntN(12)), strings.Repeat("k", random.IntN(20))
	for i := range splits {
		for n := range random.IntN(2 * records / len(splits)) {
			key := shared
			for range random.IntN(8) {
				key += string("\x00ab\xff"[random.IntN(4)])
			}
			splits[i] = append(splits[i], pair{key, fmt.Sprintf("\t%d.%d%*s\n", i, n, 1<<random.IntN(10), "")})
		}
	}
	return splits
}

// The model is a stable sort in memory. Memory also sets the fan-in: 2 at the small end, thousands at the large.
func TestOutputNeverDependsOnMemoryOrWorkers(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		splits, reducers := randomSplits(random, 30<<seed), []int{1, 2, 3, 4, 60}[random.IntN(5)]
		partitionOf, all := partition.Hash(reducers), slices.Concat(splits...)
		slices.SortStableFunc(all, func(a, b pair) int { return strings.Compare(a.key, b.key) })
		want := make([]strings.Builder, reducers)
		for _, p := range all {
			want[partitionOf([]byte(p.key))].WriteString(p.key + p.value)
		}
		for _, resources := range []Resources{{1 << 10 << seed, 1}, {8 << 10 << seed, 7}, {2 << 20, 2}, {7 << 20, 7}, {1 << 30, 3}} {
			job := Job{
				Resources: resources, Reducers: reducers, Divisible: seed%2 == 1, Progress: &Progress{},
				Map: func(ctx context.Context, runs *shuffle.Shuffle) error {
					return resources.Each(ctx, len(splits), func(_ context.Context, task int) error {
						return sortSplit(splits[task], runs.NewRun(task), resources.TaskMemory(), partitionOf)
					})
				},
				Reduce: copyRecords,
			}
			dir := filepath.Join(t.TempDir(), "out")
			err := output.Write(t.Context(), dir, func(folder *output.Folder) error {
				_, err := job.Run(t.Context(), folder)
				return err
			})
			for p := range reducers {
				if got, readErr := os.ReadFile(filepath.Join(dir, output.PartName(p))); err != nil || readErr != nil || string(got) != want[p].String() {
					t.Fatalf("seed %d, %+v: part %d differs from the model (errors: %v, %v)", seed, resources, p, err, readErr)
				}
			}
		}
	}
}

func copyRecords(_ context.Context, _ int, in *shuffle.Merge, out io.Writer) error {
	var all []byte
	for in.Next() {
		record, _ := in.Record()
		all = append(all, record...)
	}
	for chunk := range slices.Chunk(all, 50_000) {
		if _, err := out.Write(chunk); err != nil {
			return err
		}
	}
	return nil
}
