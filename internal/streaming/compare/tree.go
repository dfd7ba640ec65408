package compare

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/codec"
)

// File is a file of an output.
type File struct {
	Name string // from the top of the output
	Size int64
}

// markers are what Hadoop itself puts at the top of an output.
var markers = []string{"_SUCCESS", "_logs", "_temporary"}

// Files lists an output folder to any depth, by name. It leaves out the markers,
// and all that starts with a dot, such as checksums and a version control's files.
func Files(ctx context.Context, dir string) (files []File, err error) {
	err = fspath.Walk(ctx, dir, func(entry fspath.Entry) error {
		switch {
		case entry.Name == "" && entry.Err == nil && !entry.Info.IsDir():
			return fmt.Errorf("%s is not a folder", dir)
		case entry.Name == "":
			return entry.Err
		case entry.Err != nil: // a dangling link holds no lines
		case path.Base(entry.Name)[0] == '.' || slices.Contains(markers, entry.Name):
			return fs.SkipDir
		case entry.Info.Mode().IsRegular():
			files = append(files, File{entry.Name, entry.Info.Size()})
		}
		return nil
	})
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return files, err
}

// Names is Files without the sizes.
func Names(ctx context.Context, dir string) (names []string, err error) {
	files, err := Files(ctx, dir)
	for _, file := range files {
		names = append(names, file.Name)
	}
	return names, err
}

// Placing says where a line may stand in place of another. It returns one text for all such places.
// If keepsOrder is set, the line must also have the same number in its file.
type Placing func(name string) (place string, keepsOrder bool)

// Anywhere lets a line be in any file.
func Anywhere(string) (string, bool) { return "", false }

// ByFolder lets a line be in any part of its folder, or else in any other file of it.
func ByFolder(name string) (string, bool) {
	folder, base := path.Split(name)
	if isPart(base) {
		return folder, false
	}
	return folder + "(a side file)", false
}

// SideFilesInOrder lets only the lines of the job's own parts move.
func SideFilesInOrder(name string) (string, bool) {
	if IsSideFile(name) {
		return name, true
	}
	return "", false
}

// NamelessSideFilesInOrder is SideFilesInOrder for tasks that draw their files' names by chance.
func NamelessSideFilesInOrder(name string) (string, bool) {
	place, _ := ByFolder(name)
	return place, IsSideFile(name)
}

// ByName lets a line be in any part of its folder, or else in a file whose name differs only in the number after its last dash.
func ByName(name string) (string, bool) {
	folder, base := path.Split(name)
	if isPart(base) {
		return folder, false
	}
	if stem := strings.TrimRight(name, "0123456789"); stem != name && strings.HasSuffix(stem, "-") {
		return stem + "*", false
	}
	return name, false
}

// IsSideFile reports whether a task must have written the file of that name itself.
func IsSideFile(name string) bool { return !isPart(name) || strings.Contains(name, "/") }

// isPart reports whether a name is like part-00000 or part-r-00000.gz.
func isPart(base string) bool {
	number, found := strings.CutPrefix(base[:len(base)-len(codec.For(base).Suffix)], "part-")
	number = strings.TrimPrefix(strings.TrimPrefix(number, "m-"), "r-")
	return found && number != "" && strings.Trim(number, "0123456789") == ""
}

// reading says how an output that is one file is read.
type reading int

const (
	// asSaved allows for what an editor does: a byte order mark, and UTF-16.
	asSaved reading = iota
	// asWritten takes every byte for the job's.
	asWritten
)

// readOutput calls use with the text of each file in a folder, or with that of one file.
func readOutput(ctx context.Context, output string, how reading, use func(name string, text io.Reader) error) error {
	file, info, err := input.Stat(output)
	if err != nil {
		return err
	}
	useWhole := func(text *input.Text) error { return use("", text) }
	if !info.IsDir() && how == asSaved {
		return file.Whole().ReadDecoded(ctx, nil, useWhole)
	}
	if !info.IsDir() {
		return file.Whole().Read(ctx, nil, useWhole)
	}
	files, err := Files(ctx, output)
	for _, file := range files {
		if err == nil {
			err = readFile(ctx, output, file.Name, func(text io.Reader) error { return use(file.Name, text) })
		}
	}
	return err
}

func readFile(ctx context.Context, dir, name string, use func(io.Reader) error) error {
	file, _, err := input.Stat(fspath.Join(dir, name))
	if err != nil {
		return err
	}
	return file.Whole().Read(ctx, nil, func(text *input.Text) error { return use(text) })
}
