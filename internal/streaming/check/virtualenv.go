package check

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/program"
	"keyroute/internal/streaming"
)

// A virtualenv that is active here lends its packages to the tasks, and no node has it. Many tests run
// in one and need none of its packages, so being in one is no failure. The job is tried on the
// Python that the virtualenv was made from.

// basePython is how to do without a virtualenv.
type basePython struct {
	virtualenv string
	links      string // a folder to put first on PATH, with the virtualenv's names for Python
	words      map[*jobconf.Command][]string
}

// findBasePython looks for a virtualenv on PATH, in each command and in its #! line.
func findBasePython(p *streaming.Plan) (*basePython, error) {
	b := &basePython{words: map[*jobconf.Command][]string{}}
	for _, command := range p.Job.Commands() {
		found, interpreter := p.Program(command)
		if base := b.baseFor(found.File); base != "" {
			b.words[command] = slices.Concat([]string{base}, command.Words[1:])
		} else if base := b.baseFor(interpreter); base != "" {
			b.words[command] = slices.Concat([]string{base, found.File}, command.Words[1:])
		}
	}
	python, _ := program.OnPath("python3", os.Getenv("PATH")) // without one, none is active
	base := b.baseFor(python)
	if base == "" {
		return b, nil
	}
	b.links = fspath.Join(p.TempDir(), "base-python")
	entries, err := os.ReadDir(fspath.Dir(python))
	errs := []error{err, os.Mkdir(b.links, 0o700)}
	for _, entry := range entries {
		if isPython(entry.Name()) {
			errs = append(errs, os.Symlink(base, fspath.Join(b.links, entry.Name())))
		}
	}
	return b, cmp.Or(errs...)
}

func isPython(name string) bool { return strings.TrimRight(name, "0123456789.") == "python" }

// baseFor returns what stands in for a program, or "" unless it is the Python of a virtualenv outside the task's folder.
func (b *basePython) baseFor(path string) string {
	if !filepath.IsAbs(path) || !isPython(filepath.Base(path)) {
		return ""
	}
	virtualenv := fspath.Dir(fspath.Dir(path))
	base := baseOf(virtualenv)
	if base != "" {
		b.virtualenv = virtualenv
	}
	return base
}

// baseOf returns the Python that a virtualenv was made from, or "" if the folder is none.
func baseOf(virtualenv string) string {
	config, _ := os.ReadFile(fspath.Join(virtualenv, "pyvenv.cfg"))
	for line := range strings.Lines(string(config)) {
		name, home, _ := strings.Cut(line, "=")
		if strings.TrimSpace(name) != "home" {
			continue
		}
		// A folder may hold several versions. Unless the virtualenv has a copy, its link says which.
		name = filepath.Base(fspath.WithoutLinks(fspath.Join(virtualenv, "bin/python")))
		for _, name := range []string{name, "python3"} {
			if path := fspath.Join(strings.TrimSpace(home), name); program.IsFile(path) {
				return path
			}
		}
	}
	return ""
}

func (b *basePython) vary() []variation {
	if b.virtualenv == "" {
		return nil
	}
	lesson := "the job needs packages from the virtualenv " + b.virtualenv + ", which no node has: pack it, ship it with -archives, and start its python by that path"
	return []variation{{virtualenvWaiver, "python is not the virtualenv's", lesson, func(v *streaming.Variation) { v.FirstOnPath, v.Words = b.links, b.words }}}
}
