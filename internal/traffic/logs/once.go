package logs

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/engine/input"
	"keyroute/internal/engine/tally"
	"keyroute/internal/traffic/rows"
)

// once keeps the first of the paths, links and stdin that lead to one file. It fails if a file is there with its copy.
func once(o *rows.Options, files []input.File) ([]input.File, error) {
	var distinct []input.File
	seen := map[fspath.Identity]bool{}
	for _, file := range files {
		info, err := stat(file)
		if err != nil {
			return nil, err
		}
		if id := fspath.Identify(info); !seen[id] {
			seen[id] = true
			distinct = append(distinct, file)
		}
	}
	return distinct, refuseCopies(o, distinct)
}

func stat(file input.File) (fs.FileInfo, error) {
	if file.IsStdin {
		return os.Stdin.Stat()
	}
	return os.Stat(file.Path)
}

func refuseCopies(o *rows.Options, files []input.File) error {
	folders := map[fspath.Identity]Folder{}
	for _, file := range files {
		if file.Stream || file.IsStdin {
			continue
		}
		folder, _ := filepath.Split(file.Path)
		info, err := os.Stat(folder + ".")
		if err != nil {
			return err
		}
		id := fspath.Identify(info)
		if folders[id] == nil {
			folders[id] = Folder{}
		}
		folders[id][file.Path] = sync.OnceValue(func() Start { return readStart(o, file) })
	}
	for _, folder := range folders {
		if err := folder.RefuseCopies(); err != nil {
			return err
		}
	}
	return nil
}

// readStart leaves any error for the job to report.
func readStart(o *rows.Options, file input.File) (start Start) {
	_ = file.Whole().ReadDecoded(context.Background(), nil, func(text *input.Text) error {
		head, _ := io.ReadAll(io.LimitReader(text, StartBytes))
		scanner := rows.NewScanner(o, func(*tally.Batch) error { return nil })
		counts, err := scanner.Read(rows.Source{HadBOM: text.HadBOM}, bytes.NewReader(head))
		if hasNoRow := err == nil && counts.Used+counts.LeftOut == 0; !hasNoRow {
			start = StartOf(head)
		}
		return nil
	})
	return start
}
