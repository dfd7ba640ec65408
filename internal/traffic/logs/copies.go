package logs

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"path"
	"slices"
	"strings"

	"keyroute/internal/hadoop/codec"
	"keyroute/internal/text/lines"
)

// A download, an editor or gzip -k leaves a copy beside a log, and both would be summed. Each tool has
// its own suffix, so no list knows them all. And equal bytes are not enough, since small logs can be equal by chance.
//
// So a copy is known by both. Its name is the log's with something added, and it starts with the same lines.

// Start stands for the first lines of a log. It has four bytes of hash for each.
type Start string

const (
	// StartBytes is how much of a log's text a Start is made from.
	StartBytes = 64 << 10
	startLines = 128
)

// StartOf returns the Start of some text. A last line without its end may be cut short, so it counts only if it is alone.
func StartOf(text []byte) Start {
	if end := bytes.LastIndexAny(text, "\r\n"); end >= 0 {
		text = text[:end+1]
	}
	var hashes []byte
	for len(text) > 0 && len(hashes) < 4*startLines {
		var line []byte
		line, text = lines.CutRaw(text)
		hashes = binary.BigEndian.AppendUint32(hashes, crc32.ChecksumIEEE(line))
	}
	return Start(hashes)
}

// agrees reports whether two logs have the same lines, as far as the shorter goes. A log without rows has the empty Start.
func (s Start) agrees(other Start) bool {
	shorter := min(len(s), len(other))
	return shorter > 0 && s[:shorter] == other[:shorter]
}

// Folder is the logs in one folder: for each path, what gives its Start. That is called only if the names leave a doubt.
type Folder map[string]func() Start

// RefuseCopies fails if one of the logs is a copy of another.
func (f Folder) RefuseCopies() error {
	paths := slices.Sorted(maps.Keys(f))
	byName := make(map[string][]string, len(paths))
	for _, log := range paths {
		name := withoutCodecs(path.Base(log))
		byName[name] = append(byName[name], log)
	}
	var err error
	for _, log := range paths {
		eachOriginal(withoutCodecs(path.Base(log)), func(name []byte) {
			for _, other := range byName[string(name)] {
				if err == nil && other != log && f[log]().agrees(f[other]()) {
					err = fmt.Errorf("%s and %s seem to be one log, which would count twice: leave one out, or rename it if they differ", min(log, other), max(log, other))
				}
			}
		})
	}
	return err
}

func withoutCodecs(name string) string {
	for codec.Compressed(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// eachOriginal calls use with each name that a file could be a copy of: its own, and what is left without
// some words at its start, at its end, or before its extension. What use is given lasts only for the call.
func eachOriginal(name string, use func(original []byte)) {
	original := []byte(name)
	use(original)
	without := func(from, to int) {
		// A bare number marks the next log of a series, as in a.log.1 or a-2.csv.
		if strings.Trim(name[from:to], "0123456789._- ") != "" {
			original = append(original[:0], name[:from]...)
			original = append(original, name[to:]...)
			use(original)
			original = append(original[:0], withoutCodecs(string(original))...) // as in a.log.gz.tmp
			use(original)
		}
	}
	extension := len(name) - len(path.Ext(name))
	for at := 1; at < len(name); at++ {
		if isInWord(name[at-1]) && isInWord(name[at]) {
			continue
		}
		without(0, at)
		without(at, len(name))
		if at < extension {
			without(at, extension)
		}
	}
}

func isInWord(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }
