package diagnose

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/program"
	"keyroute/internal/streaming/child"
	"keyroute/internal/text/lazy"
	"keyroute/internal/text/lines"
)

// This file looks into a job's scripts, to explain the mistakes that are common in them.

// Interpreter returns the first word of the #! line of a command's program, or "".
func (j *Job) Interpreter(command *jobconf.Command) string {
	line, isScript := bytes.CutPrefix(program.Start(j.Programs[command].Path(j.taskDir()), 256), []byte("#!"))
	if words := bytes.Fields(line); isScript && len(words) > 0 {
		return string(words[0])
	}
	return ""
}

// checkShebang reads the start of a program as the kernel will.
func (j *Job) checkShebang(path, name string) error {
	start := program.Start(path, 256)
	line, _, _ := bytes.Cut(start, []byte("\n"))
	afterMark, hasMark := bytes.CutPrefix(line, []byte("#!"))
	interpreter := strings.Fields(string(afterMark))
	switch {
	case start == nil:
		return nil // it may be executable all the same
	case bytes.HasPrefix(line, slices.Concat(lines.BOM, []byte("#!"))):
		return fmt.Errorf("%s has a byte order mark before its #! line: save it as UTF-8 without BOM", name)
	case !hasMark && bytes.IndexByte(start, 0) >= 0:
		return nil // a binary
	case !hasMark || len(interpreter) == 0:
		return fmt.Errorf("%s has no #! line: start it with one, such as #!/usr/bin/env python3, or name the interpreter in the command", name)
	case bytes.HasSuffix(line, []byte("\r")):
		return fmt.Errorf("%s has Windows line ends (CRLF), so its #! line names no program: convert it with dos2unix", name)
	}
	if missing := j.missingInterpreter(interpreter); missing != "" {
		if hint := j.misplacedHint(missing); hint != "" {
			return errors.New(hint)
		}
		return fmt.Errorf("the interpreter %s, from the #! line of %s, is not installed: install it, or correct that line", missing, name)
	}
	return nil
}

// missingInterpreter returns the program that the words of a #! line need and that is not there, or "".
func (j *Job) missingInterpreter(words []string) string {
	inTaskDir := func(name string) bool { return program.IsFile(fspath.Join(j.taskDir(), name)) }
	if !program.IsFile(words[0]) && !inTaskDir(words[0]) {
		return words[0]
	}
	if filepath.Base(words[0]) != "env" || len(words) != 2 || j.setsPath() {
		return ""
	}
	if _, err := program.Find(words[1], j.taskDir(), os.Getenv("PATH")); err != nil {
		return words[1]
	}
	return ""
}

func (j *Job) setsPath() bool {
	variables := slices.Concat(j.Environment(true, nil, nil), j.Environment(false, nil, nil))
	return slices.ContainsFunc(variables, func(v string) bool { return strings.HasPrefix(v, "PATH=") })
}

var (
	shells       = []string{"sh", "bash", "dash", "ksh", "zsh"}
	interpreters = append([]string{"python", "perl", "ruby", "node", "php", "lua", "Rscript"}, shells...)
)

// scriptOf returns the relative path of the script that a well-known interpreter is to run, or "".
func scriptOf(words []string) string {
	name := strings.TrimRight(filepath.Base(words[0]), "0123456789.")
	args := words[1:]
	switch {
	case len(args) == 0:
		return ""
	case strings.HasSuffix(name, "awk") && args[0] == "-f", name == "python" && args[0] == "-u":
		args = args[1:]
	case !slices.Contains(interpreters, name):
		return ""
	}
	if len(args) == 0 || strings.HasPrefix(args[0], "-") || filepath.IsAbs(args[0]) || filepath.Ext(args[0]) == "" {
		return ""
	}
	return args[0]
}

// shellScript returns the name and the start of the shell script that a command runs, if it runs one.
func (j *Job) shellScript(command *jobconf.Command) (name string, text []byte) {
	const size = 64 << 10
	words := command.Words
	if !slices.Contains(shells, filepath.Base(words[0])) {
		text = program.Start(j.Programs[command].Path(j.taskDir()), size)
		if !shellShebang().Match(text) {
			return "", nil
		}
		return words[0], text
	}
	for _, word := range words[1:] {
		path := word
		if !filepath.IsAbs(path) {
			path = fspath.Join(j.taskDir(), path)
		}
		if program.IsFile(path) {
			return word, program.Start(path, size)
		}
	}
	return "", nil
}

var (
	shellShebang = lazy.Regexp(`^#!.*\b(` + strings.Join(shells, "|") + `)\b`)
	grepWord     = lazy.Regexp(`\b[efz]?grep\b`)
)

// CRLFHint explains a shell script with Windows line ends, or returns "".
// It cannot be an error: some such scripts run.
func (j *Job) CRLFHint(command *jobconf.Command) string {
	name, text := j.shellScript(command)
	if firstLine, _, _ := bytes.Cut(text, []byte("\n")); !bytes.HasSuffix(firstLine, []byte("\r")) {
		return ""
	}
	return name + " has Windows line ends (CRLF), and a shell takes each CR for part of a word: convert it with dos2unix"
}

// grepHint explains a command that failed as grep does when no line matches, or returns "".
func (j *Job) grepHint(command *jobconf.Command, failure *child.Failure, tail []string) string {
	if failure.Status != 1 || len(tail) > 0 {
		return ""
	}
	if _, script := j.shellScript(command); !grepWord().MatchString(command.Text) && !grepWord().Match(script) {
		return ""
	}
	return `grep exits with status 1 when no line matches, and to Hadoop that is a failure: ` +
		`follow it with || true in a shell, or pass -D stream.non.zero.exit.is.failure=false`
}
