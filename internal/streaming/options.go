// Package streaming turns Hadoop Streaming's command line and properties into a checked job.
package streaming

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"keyroute/internal/command"
	"keyroute/internal/partition"
	"keyroute/internal/safe"
)

// option is one of Hadoop's options. A generic one must precede all that are not.
type option struct {
	name, usage      string
	generic, several bool // several: it takes every word up to the next option
	isSwitch         bool
	refused          string // why localrun cannot honour it
}

const (
	needsJVM     = "needs a JVM"
	needsCluster = "needs a cluster"
)

var options = []option{
	{name: "D", generic: true, usage: "set a property, as `NAME=VALUE`"},
	{name: "conf", generic: true, usage: "read properties from an XML `FILE`"},
	{name: "files", generic: true, usage: "ship `FILE[#NAME],...` to each task's folder"},
	{name: "archives", generic: true, usage: "ship and unpack `ARCHIVE[#NAME],...`"},
	{name: "fs", generic: true},
	{name: "jt", generic: true},
	{name: "libjars", generic: true, refused: needsJVM},
	{name: "tokenCacheFile", generic: true, refused: needsCluster},

	{name: "input", several: true, usage: "read `PATH`: files, folders or globs"},
	{name: "output", usage: "write part files to `DIR`, which must not exist"},
	{name: "mapper", usage: "map with `COMMAND`; no shell runs it"},
	{name: "reducer", usage: "reduce with `COMMAND`, aggregate or NONE"},
	{name: "combiner", usage: "run `COMMAND` on each map task's sorted output"},
	{name: "numReduceTasks", usage: "use `N` reducers (default: 1)"},
	{name: "partitioner", usage: "spread keys with `CLASS`: " + partition.KeyFieldClass},
	{name: "inputformat", usage: "read with `CLASS`: TextInputFormat, KeyValueTextInputFormat or " + nLineFormat},
	{name: "file", several: true, usage: "ship `FILE` to each task's folder"},
	{name: "cmdenv", usage: "give commands the variable `NAME=VALUE`"},
	{name: "lazyOutput", isSwitch: true, usage: "write no empty part files"},
	{name: "cacheFile"},
	{name: "cacheArchive"},
	{name: "jobconf"},
	{name: "additionalconfspec"},
	{name: "outputformat"},
	{name: "io"},
	{name: "verbose", isSwitch: true},
	{name: "inputreader", refused: needsJVM},
	{name: "dfs", refused: needsCluster},
	{name: "mapdebug", refused: needsCluster},
	{name: "reducedebug", refused: needsCluster},
	{name: "background", isSwitch: true, refused: needsCluster},
}

// Options holds the values of Hadoop's options, in the order given.
type Options map[string][]string

// Flags returns the flags that fill o. Those without a usage are left to the manual.
func (o Options) Flags() []cli.Flag {
	var flags []cli.Flag
	for _, opt := range options {
		hidden := opt.usage == ""
		if opt.isSwitch {
			flags = append(flags, &cli.BoolFlag{Name: opt.name, Usage: opt.usage, Hidden: hidden, DisableDefaultText: true, Action: func(*cli.Context, bool) error {
				o[opt.name] = []string{"true"}
				return nil
			}})
			continue
		}
		flag := command.Flag(opt.name, opt.usage, "", func(value string) error {
			if inner, ok := strings.CutPrefix(value, `"`); ok && strings.Index(inner, `"`) == len(inner)-1 && inner != "" {
				value = inner[:len(inner)-1]
			}
			o[opt.name] = append(o[opt.name], value)
			return nil
		})
		flag.Hidden = hidden
		flags = append(flags, flag)
	}
	return flags
}

// first returns the value that counts for an option that does not repeat.
func (o Options) first(name string) string {
	if len(o[name]) == 0 {
		return ""
	}
	return o[name][0]
}

// Rewrite puts Hadoop's spellings in the form that the flag library reads: -Dk=v
// becomes two words, and each word after -input or -file gets its own option.
// flags are all that the command has. The error is for words in the wrong place.
func Rewrite(args []string, flags []cli.Flag) (rewritten []string, err error) {
	var generic, others, late []string
	sawStreaming := false
	for len(args) > 0 {
		words := args[:1]
		name := strings.TrimLeft(args[0], "-")
		if strings.HasPrefix(args[0], "-D") && len(name) > 1 {
			name = "D"
			rewritten = append(rewritten, "-D", args[0][2:])
		} else if name != args[0] && command.TakesValue(flags, name) && len(args) > 1 {
			words = args[:2]
			rewritten = append(rewritten, words...)
		} else {
			rewritten = append(rewritten, args[0])
		}
		if len(name) > 1 && strings.HasPrefix(args[0], "-k") && name[1]-'0' <= 9 {
			return nil, command.Usagef("%s is not an option: quote a property that has several ranges, as in -D '%s=-k1,1 -k2,2n'", args[0], sortOptionsProperty)
		}
		i := slices.IndexFunc(options, func(o option) bool { return o.name == name && name != args[0] })
		for i >= 0 && options[i].several && len(words) < len(args) && !strings.HasPrefix(args[len(words)], "-") {
			rewritten, words = append(rewritten, args[0], args[len(words)]), args[:len(words)+1]
		}
		if args = args[len(words):]; i < 0 || !options[i].generic {
			others, sawStreaming = append(others, words...), sawStreaming || i >= 0
			continue
		}
		if generic = append(generic, words...); sawStreaming {
			late = append(late, "-"+name)
		}
	}
	if late != nil {
		err = command.Usagef("%s must come before -input and the other streaming options, or Hadoop rejects it. Run:\n%s",
			late[0], safe.Command(slices.Concat([]string{"localrun"}, generic, others)...))
	}
	return rewritten, err
}
