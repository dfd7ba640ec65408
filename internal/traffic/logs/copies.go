package logs

import (
	"bytes"
	"cmp"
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
// So a copy is known by both. Its name is the log's with something added or another extension, and it starts with the same lines.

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
				if err == nil && other != log {
					err = f.refuseSame(log, other)
				}
			}
		})
	}
	if err != nil {
		return err
	}
	return f.refuseOtherExtensions(paths)
}

// refuseOtherExtensions finds copies such as a.bak beside a.csv.
func (f Folder) refuseOtherExtensions(paths []string) error {
	byStem := map[string][]string{}
	for _, log := range paths {
		name := withoutCodecs(path.Base(log))
		if extension := path.Ext(name); extension != "" && !strings.ContainsAny(extension, "0123456789") { // as in a.log-2026
			stem := strings.ToLower(strings.TrimSuffix(name, extension))
			byStem[stem] = append(byStem[stem], log)
		}
	}
	for _, stem := range slices.Sorted(maps.Keys(byStem)) {
		// In this order, any logs that agree include two neighbours.
		named := byStem[stem]
		slices.SortFunc(named, func(a, b string) int { return cmp.Compare(f[a](), f[b]()) })
		for i := 1; i < len(named); i++ {
			if err := f.refuseSame(named[i-1], named[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f Folder) refuseSame(a, b string) error {
	if !f[a]().agrees(f[b]()) {
		return nil
	}
	return fmt.Errorf("%s and %s seem to be one log, which would count twice: leave one out, or rename it if they differ", min(a, b), max(a, b))
}

// isBareNumber reports whether a part of a name only marks the next log of a series, as in a.log.1 or a-2.csv.
func isBareNumber(part string) bool { return strings.Trim(part, "0123456789._- ") == "" }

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
		if !isBareNumber(name[from:to]) {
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
