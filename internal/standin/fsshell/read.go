package fsshell

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"strconv"
	"time"

	"keyroute/internal/hadoop/codec"
	"keyroute/internal/standin/hdfs"
)

// This file has the commands that print the contents of files.

// excerptSize is how many bytes head and tail print.
const excerptSize = 1024

func cat(s *shell, args []string) error {
	return s.eachExisting(args, func(p hdfs.Path) error {
		return withFile(p, func(file *os.File) error { return s.print(file) })
	})
}

func text(s *shell, args []string) error {
	return s.eachExisting(args, func(p hdfs.Path) error {
		return withFile(p, func(file *os.File) error {
			contents, err := decode(p.Name(), bufio.NewReader(file))
			if err != nil {
				return err
			}
			return s.print(contents)
		})
	})
}

// decode knows gzip by its first bytes, and the other codecs by the name's suffix.
func decode(name string, stored *bufio.Reader) (io.Reader, error) {
	start, _ := stored.Peek(4) // reading meets the error again
	switch {
	case len(start) < 2:
		return stored, nil
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return codec.Decode(".gz", stored)
	case string(start) == "SEQ\x06", string(start) == "Obj\x01":
		return nil, errors.New("reading a SequenceFile or an Avro file needs a JVM")
	}
	return codec.Decode(name, stored)
}

func head(s *shell, args []string) error {
	p, err := s.namespace.Path(args[0])
	if err != nil {
		return err
	}
	return withFile(p, func(file *os.File) error { return s.print(io.LimitReader(file, excerptSize)) })
}

func tail(s *shell, args []string) error {
	p, err := s.namespace.Path(args[0])
	if err != nil {
		return err
	}
	pause := 5 * time.Second
	if milliseconds, _ := strconv.Atoi(s.flags["s"]); milliseconds > 0 {
		pause = time.Duration(milliseconds) * time.Millisecond
	}
	return withFile(p, func(file *os.File) error {
		if _, err := file.Seek(max(p.Size()-excerptSize, 0), io.SeekStart); err != nil {
			return err
		}
		for {
			if err := s.print(file); err != nil || !s.has("f") {
				return err
			}
			if s.stdout.Flush() != nil {
				return errStdout
			}
			time.Sleep(pause)
		}
	})
}

// withFile opens p for read, and names p in read's error.
func withFile(p hdfs.Path, read func(*os.File) error) error {
	if p.IsDir() {
		return p.Errorf(isDirectory)
	}
	file, err := p.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	if err = read(file); err != nil && !errors.Is(err, errStdout) {
		return p.Errorf("%w", err)
	}
	return err
}

// print copies contents to stdout.
func (s *shell) print(contents io.Reader) error {
	_, err := io.Copy(stdoutWriter{s.stdout}, contents)
	return err
}

// stdoutWriter tells a failure to write from a failure to read.
type stdoutWriter struct{ buffered *bufio.Writer }

func (w stdoutWriter) Write(data []byte) (int, error) {
	n, err := w.buffered.Write(data)
	if err != nil {
		return n, errStdout
	}
	return n, nil
}
