package traffic

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path"

	"keyroute/internal/text/quote"
	"keyroute/internal/traffic/logs"
	"keyroute/internal/traffic/rows"
)

// Under Streaming, Hadoop lists the files, and each task sees only one. So none can compare it with the others.
// With --compare-files, the task that starts a file sends one more line, and those of a folder meet at one reducer:
//
//	[route field ⇥] number of the folder ⇥ !file ⇥ markedFile in JSON
const fileMark = "!file"

// markedFile is what a reducer is told of a file. JSON would change text that is not UTF-8, so the path is bytes.
type markedFile struct {
	Reading     rows.Reading
	Path, Start []byte
}

// startWatch keeps the first bytes of a text.
type startWatch struct {
	io.Reader
	start []byte
}

func (w *startWatch) Read(data []byte) (int, error) {
	n, err := w.Reader.Read(data)
	w.start = append(w.start, data[:min(n, logs.StartBytes-len(w.start))]...)
	return n, err
}

// markFile writes the line for a file. Its key is of digits, since the job's own partitioner may expect those.
// It is written at once, since a packed line may be half built.
func (w *mapWriter) markFile(file markedFile) error {
	encoded, err := json.Marshal(file)
	if err != nil {
		return err
	}
	var line []byte
	if w.fields != nil {
		line = append(line, w.fields[0]...)
	}
	folder := crc32.ChecksumIEEE([]byte(path.Dir(string(file.Path))))
	_, err = w.out.Write(fmt.Appendf(line, "%011d\t%s\t%s\n", folder, fileMark, encoded))
	return err
}

// markedFiles is the files that a reducer has been told of.
type markedFiles struct {
	folders  map[string]logs.Folder
	readings rows.Readings
}

func (m *markedFiles) add(encoded []byte) error {
	var file markedFile
	if json.Unmarshal(encoded, &file) != nil {
		return badLine("the line of a file is damaged: reducer reads what mapper writes")
	}
	name := string(file.Path)
	folder := m.folders[path.Dir(name)]
	if folder == nil {
		folder = logs.Folder{}
		m.folders[path.Dir(name)] = folder
	}
	if folder[name] != nil {
		return fmt.Errorf("the job's input has %s twice, and Hadoop would count it twice: name it once", name)
	}
	start := logs.Start(file.Start)
	folder[name] = func() logs.Start { return start }
	return m.readings.Add(file.Reading)
}

func (m *markedFiles) compare() error {
	if warning := m.readings.Warning(); warning != "" {
		fmt.Fprintln(os.Stderr, "reducer: warning:", quote.Message(warning))
	}
	for _, folder := range m.folders {
		if err := folder.RefuseCopies(); err != nil {
			return err
		}
	}
	return nil
}
