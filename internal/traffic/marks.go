package traffic

import (
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
	"path"

	"keyroute/internal/traffic/logs"
)

// Under Streaming, Hadoop lists the files, and each task sees only one. So none can tell a log from its copy.
// With --find-copies, the task that starts a file sends one more line, and those of a folder meet at one reducer:
//
//	[route field ⇥] number of the folder ⇥ !file ⇥ path in hex ⇥ logs.Start in hex
const fileMark = "!file"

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
func (w *mapWriter) markFile(file string, start logs.Start) error {
	var line []byte
	if w.fields != nil {
		line = append(line, w.fields[0]...)
	}
	folder := crc32.ChecksumIEEE([]byte(path.Dir(file)))
	_, err := w.out.Write(fmt.Appendf(line, "%011d\t%s\t%x\t%x\n", folder, fileMark, file, start))
	return err
}

// markedFiles holds the files that a reducer has been told of, by their folders.
type markedFiles map[string]logs.Folder

func (m markedFiles) add(pathInHex, startInHex []byte) error {
	file, pathErr := hex.AppendDecode(nil, pathInHex)
	start, startErr := hex.AppendDecode(nil, startInHex)
	if pathErr != nil || startErr != nil {
		return badLine("the line of a file is damaged: reducer reads what mapper writes")
	}
	name := path.Dir(string(file))
	if m[name] == nil {
		m[name] = logs.Folder{}
	}
	if m[name][string(file)] != nil {
		return fmt.Errorf("the job's input has %s twice, and Hadoop would count it twice: name it once", file)
	}
	m[name][string(file)] = func() logs.Start { return logs.Start(start) }
	return nil
}

func (m markedFiles) refuseCopies() error {
	for _, folder := range m {
		if err := folder.RefuseCopies(); err != nil {
			return err
		}
	}
	return nil
}
