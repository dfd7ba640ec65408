package shuffle

import "context"

// Sort is an external sort for one goroutine: a Shuffle of one partition, with its Sorter.
type Sort struct {
	runs   *Shuffle
	sorter *Sorter
}

// NewSort returns a Sort that stays within memory bytes.
func NewSort(memory int) *Sort {
	s := &Sort{New(Config{Partitions: 1, Resident: memory / 4, MergeMemory: memory / 4}), NewSorter(memory / 2)}
	s.sorter.Run = s.runs.NewRun(0)
	return s
}

// Add copies a record, whose first keyLength bytes are its key.
func (s *Sort) Add(record []byte, keyLength int) error { return s.sorter.Add(0, record, keyLength) }

// Read calls use with a merge of all records. It may be called again.
func (s *Sort) Read(ctx context.Context, use func(*Merge) error) error {
	if err := s.sorter.Flush(); err != nil {
		return err
	}
	return s.runs.Read(ctx, 0, nil, use)
}

// Close frees the Sort's memory and disk space.
func (s *Sort) Close() {
	s.sorter.Close()
	s.runs.Close()
}
