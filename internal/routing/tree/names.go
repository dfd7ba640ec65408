package tree

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/text/lazy"
)

// The longest name, and the longest step between two slashes, in bytes.
const (
	maxName = 1024
	maxStep = 255
)

// NameError says why a text cannot name a folder.
type NameError struct{ error }

func (t *Tree) checkFolder(name string) error {
	if len(t.files) == MaxFolders {
		return NameError{fmt.Errorf("is one more than the %d folders that a task may write: use more reducers, or a coarser name", MaxFolders)}
	}
	if err := t.checkName(name); err != nil {
		return NameError{fmt.Errorf("%w: make the job write another name", err)}
	}
	if len(t.files) == 0 {
		var err error
		if t.spellings, err = openSpellings(fspath.Dir(t.Root)); err != nil {
			return err
		}
	}
	return t.spellings.check(name)
}

func (t *Tree) checkName(name string) error {
	switch {
	case name == "":
		return errors.New("is empty")
	case len(name) > maxName:
		return fmt.Errorf("is longer than %d bytes", maxName)
	case name[0] == '/':
		return errors.New("is absolute")
	case strings.Contains(name, ".."):
		return errors.New("holds two dots in a row")
	case strings.Contains(name, ":"):
		return errors.New("holds a colon, which HDFS refuses")
	case !utf8.ValidString(name) || strings.Contains(name, "\x00"):
		return errors.New("is not UTF-8 text")
	}
	for step := range strings.SplitSeq(name, "/") {
		switch {
		case step == "":
			return errors.New("has nothing after a slash")
		case len(step) > maxStep:
			return fmt.Errorf("has more than %d bytes with no slash", maxStep)
		case step[0] == '_' || step[0] == '.':
			return fmt.Errorf("has a step that starts with %c, which Hadoop and Hive would not read", step[0])
		case t.Reserved[step] || strings.HasPrefix(step, "part-") && partName().MatchString(step):
			return errors.New("has a step that a task's file may be called")
		}
	}
	return nil
}

var partName = lazy.Regexp(`^part-\d{5,}(\.\w+)?$`)
