package logs

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/codec"
	"keyroute/internal/text/lazy"
)

// once keeps the first of the paths, links and stdin that lead to one file. It fails if a file is there with its copy.
func once(files []input.File) ([]input.File, error) {
	var distinct []input.File
	seen := map[fspath.Identity]bool{}
	names := originals{}
	for _, file := range files {
		info, err := stat(file)
		if err != nil {
			return nil, err
		}
		id := fspath.Identify(info)
		if err := names.add(file, id); err != nil {
			return nil, err
		}
		if !seen[id] {
			distinct = append(distinct, file)
		}
		seen[id] = true
	}
	return distinct, nil
}

func stat(file input.File) (fs.FileInfo, error) {
	if file.IsStdin {
		return os.Stdin.Stat()
	}
	return os.Stat(file.Path)
}

// originals holds files under the names that they would have if they were not copies.
type originals map[original]knownFile

type original struct {
	folder fspath.Identity
	name   string
}

type knownFile struct {
	path string
	id   fspath.Identity
}

// add fails if file and an earlier one have one original, as a.log and a.log.gz do.
func (o originals) add(file input.File, id fspath.Identity) error {
	if file.Stream || file.IsStdin {
		return nil
	}
	folder, name := filepath.Split(file.Path)
	info, err := os.Stat(folder + ".")
	if err != nil {
		return err
	}
	key := original{fspath.Identify(info), originalName(name)}
	if other, found := o[key]; found && other.id != id {
		return fmt.Errorf("%s and %s seem to be one log, which would count twice: leave one out, or rename it if they differ", other.path, file.Path)
	}
	o[key] = knownFile{file.Path, id}
	return nil
}

// copySuffix is what editors, cp --backup, downloads and hadoop fs -put add to a name.
// The number of a rotated log is not among them, since a.log.1 holds other rows than a.log.
var copySuffix = lazy.Regexp(`(?i)(\.bak|\.tmp|\._COPYING_|\.~\d+~|~)$`)

// originalName drops the suffixes of copies and of codecs, in any order.
func originalName(name string) string {
	for {
		shorter := copySuffix().ReplaceAllString(name, "")
		if codec.Compressed(shorter) {
			shorter = strings.TrimSuffix(shorter, filepath.Ext(shorter))
		}
		if shorter == name {
			return name
		}
		name = shorter
	}
}
