package wrapper

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"keyroute/internal/engine/output"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/hadoop/route"
	"keyroute/internal/process"
	"keyroute/internal/routing/tree"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// Write stands around a job's last command, and stores its lines in place of Hadoop.
type Write struct {
	Folders bool     // a line's first field names its folder, and is removed
	Names   []string // if set, of each partition's file
	Routed  bool     // the input has routes
	Lazy    bool     // no empty file is written

	isMap     bool
	cutter    lines.Cutter // finds the keys, as Streaming does
	separator string       // joins a key and its value in a part file
	tree      tree.Tree
	joined    []byte
	count     int64 // of lines so far
}

// Run runs a task. Without words in command, it stores stdin itself.
func (w *Write) Run(command *Command, stdin io.Reader) error {
	out, err := tree.NewOutput()
	if err != nil {
		return err
	}
	defer out.Close()
	if err := w.readJob(out.Dir); err != nil {
		return err
	}
	alive, err := startHeartbeat()
	if err != nil {
		return err
	}
	defer alive.stop()
	command.stderr = alive.commandStderr
	err = w.eachBlock(command, stdin, func(block []byte) error {
		alive.progressed.Store(true)
		return w.store(block)
	})
	if err != nil {
		return err
	}
	alive.finishing.Store(true)
	if err := w.tree.Close(); err != nil {
		return err
	}
	return out.Upload(&w.tree)
}

func (w *Write) readJob(dir string) (err error) {
	job := property.Task
	w.isMap = job.Flag(property.IsMap, false)
	separator, keyFields := property.ReduceOutputSeparator, property.ReduceKeyFields
	if w.isMap {
		separator, keyFields = property.MapOutputSeparator, property.MapKeyFields
	}
	w.cutter.KeyCut = lines.KeyCut{Separator: job.Separator(separator), Fields: int(job.Count(keyFields))}
	w.separator = job.Separator(property.OutputSeparator)

	partition := int(job.Count(property.TaskPartition))
	w.tree = tree.Tree{Root: dir, FileName: output.PartName(partition), Reserved: map[string]bool{}}
	if w.tree.Suffix, err = jobconf.OutputSuffix(job); err != nil {
		return err
	}
	if w.Names != nil {
		if reducers := int(job.Count(property.Reducers)); reducers != len(w.Names) {
			return fmt.Errorf("--names needs a reducer for each of the %d groups, but the job has %d", len(w.Names), reducers)
		}
		w.tree.FileName = w.Names[partition]
	}
	for _, name := range w.Names {
		w.tree.Reserved[name], w.tree.Reserved[name+w.tree.Suffix] = true, true
	}
	if w.Folders || w.Lazy {
		return nil
	}
	return w.tree.AddAtTop(nil)
}

// eachBlock calls use with the lines that Hadoop would store.
func (w *Write) eachBlock(command *Command, stdin io.Reader, use func(block []byte) error) error {
	drain := func(from io.Reader) error { return lines.Each(from, use) }
	var routes route.Stripper
	switch {
	case w.isMap && command.Words != nil:
		return command.Run(nil, drain)
	case command.Words == nil && w.Routed:
		return lines.Each(stdin, func(block []byte) error {
			block, err := routes.Strip(block)
			if err != nil {
				return err
			}
			return use(block)
		})
	case command.Words == nil:
		return drain(stdin)
	}
	in := bufio.NewReaderSize(stdin, 16) // large reads bypass so small a buffer
	if _, err := in.Peek(1); err == io.EOF {
		drain = discard // Hadoop drops what a reducer writes if it has no input
	} else if err != nil {
		return err
	}
	return command.Run(func(toReducer io.Writer) error {
		if w.Routed {
			return Unroute(toReducer, in)
		}
		return lines.EachRaw(in, func(block []byte) error {
			_, err := toReducer.Write(block)
			return err
		})
	}, drain)
}

func discard(from io.Reader) error {
	_, err := io.Copy(io.Discard, from)
	return err
}

func (w *Write) store(block []byte) error {
	if err := process.CheckInput(block); err != nil {
		return err
	}
	isCutAtFolder := w.cutter.Fields <= 1 && w.cutter.Separator == w.separator
	for len(block) > 0 {
		pairs, rest := w.cutter.Take(block)
		for _, pair := range pairs {
			line, keyLength := block[pair.Start:pair.End], int(pair.Key)
			if !isCutAtFolder || keyLength == len(line)-1 {
				line = w.join(line, keyLength)
				keyLength = bytes.Index(line, []byte(w.separator))
			}
			w.count++
			var err error
			if w.Folders {
				err = w.tree.Add(line[:keyLength], line[keyLength+len(w.separator):])
			} else {
				err = w.tree.AddAtTop(line)
			}
			if err != nil {
				return w.explain(err, line)
			}
		}
		block = rest
	}
	return nil
}

// join returns a line as a part file would hold it. That lasts until the next call.
func (w *Write) join(line []byte, keyLength int) []byte {
	w.joined = append(w.joined[:0], line[:keyLength]...)
	w.joined = append(w.joined, w.separator...)
	w.joined = append(w.joined, line[min(keyLength+len(w.cutter.Separator), len(line)-1):]...)
	return w.joined
}

func (w *Write) explain(err error, line []byte) error {
	if _, isName := errors.AsType[tree.NameError](err); isName {
		return fmt.Errorf("output line %d is %s, and the folder in its first field %w", w.count, quote.Excerpt(line[:len(line)-1]), err)
	}
	return err
}
