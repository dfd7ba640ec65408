package jobconf

import (
	"cmp"
	"strings"
)

// Input says what a job reads, and how its records reach the mapper.
type Input struct {
	// KeySeparator cuts a line into key and value. Without one, the key is the line's offset.
	KeySeparator string
	IgnoreKey    bool
	MapSeparator string // between key and value on a mapper's stdin
	LinesPerMap  int    // 0 to split by size

	Patterns                  []string
	Recursive                 bool
	Maps, MinSplit, BlockSize int64
}

func readInput(o Options, r *reader) Input {
	in := Input{
		MapSeparator: r.separator(mapInputProperty),
		Patterns:     o["input"],
		Recursive:    r.flag(RecursiveProperty, false),
		Maps:         max(r.number(mapsProperty, 2, 0), 1),
		MinSplit:     r.number(MinSplitProperty, 1, 0),
		BlockSize:    r.number(blockSizeProperty, r.number(localBlockProperty, 128<<20, 1), 1),
	}
	class := o.first("inputformat")
	inPackage := cmp.Or(strings.TrimPrefix(class, mapredPackage+"."), "TextInputFormat")
	r.set("mapred.input.format.class", mapredPackage+"."+inPackage)
	switch inPackage {
	case "TextInputFormat":
		in.IgnoreKey = true
	case "KeyValueTextInputFormat":
		// Hadoop keeps the low byte of the first character.
		in.KeySeparator = string([]byte{byte([]rune(r.separator(keyValueProperty))[0])})
	default:
		if class != nLineFormat {
			r.fail("-inputformat %s %s; the known ones are TextInputFormat, KeyValueTextInputFormat and %s", class, needsJVM, nLineFormat)
		}
		in.LinesPerMap = int(r.number(LinesPerMapProperty, 1, 1))
	}
	in.IgnoreKey = r.flag(ignoreKeyProperty, in.IgnoreKey)
	return in
}
