package wrapper

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"keyroute/internal/hadoop/route"
	"keyroute/internal/text/lines"
)

// Combine takes the routes off a combiner's input, and puts them on its output. Hadoop
// starts a combiner for each partition, so all of its lines have the same route.
type Combine struct {
	// If the job's reduce separators are route.KeyEnd, these are the combiner's own.
	InSeparator string
	OutCut      lines.KeyCut

	route    []byte
	stripper route.Stripper
	buffer   []byte
}

// Run runs the combiner from stdin to stdout.
func (c *Combine) Run(combiner *Command, stdin io.Reader, stdout io.Writer) error {
	// The combiner may write before it reads, so the route must be known before it starts.
	in := bufio.NewReaderSize(stdin, 16) // large reads bypass so small a buffer
	first, err := in.Peek(route.Length)
	if err != nil && err != io.EOF {
		return err
	}
	c.route = bytes.Clone(first)
	return combiner.Run(
		func(toCombiner io.Writer) error { return filter(toCombiner, in, c.unrouteBlock) },
		func(fromCombiner io.Reader) error { return filter(stdout, fromCombiner, c.rerouteBlock) })
}

func (c *Combine) unrouteBlock(block []byte) ([]byte, error) {
	for line := range lines.All(block) {
		if !bytes.HasPrefix(line, c.route) {
			return nil, errors.New("the lines have several routes, but a combiner is given one partition")
		}
	}
	block, err := c.stripper.Strip(block)
	if err != nil || c.InSeparator == "" {
		return block, err
	}
	if int64(bytes.Count(block, []byte(route.KeyEnd))) != lines.Count(block) {
		return nil, fmt.Errorf("a key or value holds %s, which a routed job with no reducer cannot carry: add -reducer cat", route.KeyEnd)
	}
	return bytes.ReplaceAll(block, []byte(route.KeyEnd), []byte(c.InSeparator)), nil
}

func (c *Combine) rerouteBlock(block []byte) ([]byte, error) {
	routed := c.buffer[:0]
	for line := range lines.All(block) {
		routed = append(routed, c.route...)
		if c.InSeparator != "" {
			keyLength := c.OutCut.KeyLength(line)
			routed = append(routed, line[:keyLength]...)
			routed = append(routed, route.KeyEnd...)
			line = line[min(keyLength+len(c.OutCut.Separator), len(line)):]
		}
		routed = append(routed, line...)
		routed = append(routed, '\n')
	}
	c.buffer = routed
	return routed, nil
}
