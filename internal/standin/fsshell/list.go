package fsshell

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/standin/hdfs"
)

// This file has the commands that describe paths. Every path is described as a
// new one is on a cluster of one node.
const (
	group       = "supergroup"
	Replication = 1
)

func permissions(p hdfs.Path) fs.FileMode {
	switch {
	case p.Local:
		return p.Info.Mode().Perm()
	case p.IsDir():
		return 0o755
	}
	return 0o644
}

func ls(s *shell, args []string) error {
	l := &lister{shell: s, sizeWidth: 10}
	return s.eachExisting(orCurrentDir(args), func(p hdfs.Path) error {
		if p.IsDir() && !s.has("d") {
			return l.listFolder(p)
		}
		l.widen(p)
		l.printEntry(p)
		return nil
	})
}

func orCurrentDir(args []string) []string {
	if len(args) == 0 {
		return []string{"."}
	}
	return args
}

type lister struct {
	*shell
	sizeWidth int // it only grows
}

func (l *lister) listFolder(folder hdfs.Path) error {
	children, err := folder.Children()
	if err != nil {
		return err
	}
	if !l.has("R") {
		if len(children) > 0 && !l.has("C") {
			l.printf("Found %d items", len(children))
		}
		slices.SortFunc(children, hdfs.Compare)
		slices.SortStableFunc(children, l.compare)
	}
	l.widen(children...)
	return each(l.shell, children, func(child hdfs.Path) error {
		l.printEntry(child)
		if l.has("R") && child.IsDir() {
			return l.listFolder(child)
		}
		return nil
	})
}

func (l *lister) compare(a, b hdfs.Path) int {
	if l.has("r") {
		a, b = b, a
	}
	switch {
	case l.has("t"):
		return b.Info.ModTime().Compare(a.Info.ModTime())
	case l.has("S"):
		return cmp.Compare(b.Size(), a.Size())
	}
	return hdfs.Compare(a, b)
}

func (l *lister) widen(paths ...hdfs.Path) {
	for _, p := range paths {
		l.sizeWidth = max(l.sizeWidth, len(strconv.FormatInt(p.Size(), 10)))
	}
}

func (l *lister) printEntry(p hdfs.Path) {
	name := p.String()
	if l.has("C") {
		l.printf("%s", name)
		return
	}
	if l.has("q") {
		name = strings.Map(printable, name)
	}
	kind, replicas := "-", strconv.Itoa(Replication)
	if p.IsDir() {
		kind, replicas = "d", "-"
	}
	l.printf("%s%s %3s %s %s %*s %s %s", kind, permissions(p).String()[1:], replicas, l.namespace.User, group,
		l.sizeWidth, l.formatSize(p.Size()), p.Info.ModTime().Format("2006-01-02 15:04"), name)
}

func printable(r rune) rune {
	if unicode.IsGraphic(r) {
		return r
	}
	return '?'
}

func stat(s *shell, args []string) error {
	format := "%y"
	if strings.Contains(args[0], "%") {
		format, args = args[0], args[1:]
	}
	if err := checkCount(args, 1, many); err != nil {
		return err
	}
	var describe func(p hdfs.Path) error
	describe = func(p hdfs.Path) error {
		s.printf("%s", s.formatStat(format, p))
		if !s.has("R") || !p.IsDir() {
			return nil
		}
		children, err := p.Children()
		if err != nil {
			return err
		}
		return each(s, children, describe)
	}
	return s.eachExisting(args, describe)
}

func (s *shell) formatStat(format string, p hdfs.Path) string {
	var line strings.Builder
	for {
		literal, rest, _ := strings.Cut(format, "%")
		line.WriteString(literal)
		if rest == "" {
			return line.String()
		}
		fmt.Fprint(&line, s.statField(rest[:1], p))
		format = rest[1:]
	}
}

// statField returns what a letter of a format stands for. An unknown one stands for itself.
func (s *shell) statField(letter string, p hdfs.Path) any {
	kind, blockSize, replicas := "regular file", jobconf.HDFSBlockSize, Replication
	if p.IsDir() {
		kind, blockSize, replicas = "directory", 0, 0
	}
	switch letter {
	case "a":
		return fmt.Sprintf("%o", permissions(p))
	case "A":
		return permissions(p).String()[1:]
	case "b":
		return p.Size()
	case "F":
		return kind
	case "g":
		return group
	case "n":
		return p.Name()
	case "o":
		return blockSize
	case "r":
		return replicas
	case "u":
		return s.namespace.User
	case "x", "y":
		return p.Info.ModTime().UTC().Format(time.DateTime)
	case "X", "Y":
		return p.Info.ModTime().UnixMilli()
	}
	return letter
}

func test(s *shell, args []string) error {
	switch {
	case len(s.flags) == 0:
		return usageError("No test flag given")
	case len(s.flags) > 1:
		return usageError("Only one test flag is allowed")
	}
	return s.eachMatch(args, func(p hdfs.Path) error {
		if !s.passes(p) {
			s.status = statusFailed
		}
		return nil
	})
}

func (s *shell) passes(p hdfs.Path) bool {
	switch {
	case !p.Exists():
		return false
	case s.has("d"):
		return p.IsDir()
	case s.has("f"):
		return !p.IsDir()
	case s.has("s"):
		return p.Size() > 0
	case s.has("z"):
		return p.Size() == 0
	}
	return true
}
