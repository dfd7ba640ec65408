package streaming

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"keyroute/internal/text/lines"
)

// This file explains why a command could not start on a cluster.

func notInTaskDir(kind, name, taskDir string) error {
	switch base := filepath.Base(name); {
	case taskDir != "" && isFile(filepath.Join(taskDir, base)):
		return fmt.Errorf("the %s %s is shipped as %s: use that name in the command", kind, name, base)
	case isFile(name):
		return fmt.Errorf("the %s %s is here but is not shipped, so a task cannot see it: add it to -files, and call it %s", kind, name, base)
	}
	return fmt.Errorf("the %s %s does not exist in the task's folder: ship it with -files", kind, name)
}

// checkStart reads the start of a program as the kernel will.
func (p *plan) checkStart(path, name, taskDir string) error {
	file, err := os.Open(path)
	if err != nil {
		return nil // it may be executable all the same
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 256))
	line, _, _ := bytes.Cut(head, []byte("\n"))
	interpreter := strings.Fields(strings.TrimPrefix(string(line), "#!"))
	switch {
	case bytes.HasPrefix(line, slices.Concat(lines.BOM, []byte("#!"))):
		return fmt.Errorf("%s has a byte order mark before its #! line: save it as UTF-8 without BOM", name)
	case !bytes.HasPrefix(line, []byte("#!")) && bytes.IndexByte(head, 0) >= 0:
		return nil // a binary
	case !bytes.HasPrefix(line, []byte("#!")) || len(interpreter) == 0:
		return fmt.Errorf("%s has no #! line: start it with one, such as #!/usr/bin/env python3, or name the interpreter in the command", name)
	case bytes.HasSuffix(line, []byte("\r")):
		return fmt.Errorf("%s has Windows line ends (CRLF), so its #! line names no program: convert it with dos2unix", name)
	}
	needed := interpreter[0]
	found := isFile(needed) || isFile(filepath.Join(taskDir, needed))
	if found && filepath.Base(needed) == "env" && len(interpreter) == 2 && !p.setsPath() {
		needed = interpreter[1]
		path, _ := exec.LookPath(needed)
		found = path != "" || isFile(filepath.Join(taskDir, needed))
	}
	if !found {
		return fmt.Errorf("the interpreter %s, from the #! line of %s, is not installed: install it, or correct that line", needed, name)
	}
	return nil
}

func (p *plan) setsPath() bool {
	return slices.ContainsFunc(slices.Concat(p.job.CommandEnv, p.job.MapEnv, p.job.ReduceEnv), func(v string) bool { return strings.HasPrefix(v, "PATH=") })
}

// scriptOf returns the relative path of the script that a well-known interpreter is to run, or "".
func scriptOf(words []string) string {
	interpreters := []string{"sh", "bash", "python", "perl", "ruby", "node", "php", "lua", "Rscript"}
	program, args := strings.TrimRight(filepath.Base(words[0]), "0123456789."), words[1:]
	if len(args) > 0 && (strings.HasSuffix(program, "awk") && args[0] == "-f" || program == "python" && args[0] == "-u") {
		args = args[1:]
	} else if !slices.Contains(interpreters, program) {
		return ""
	}
	if len(args) == 0 || strings.HasPrefix(args[0], "-") || filepath.IsAbs(args[0]) || filepath.Ext(args[0]) == "" {
		return ""
	}
	return args[0]
}

// unshippedIn returns the first word of texts that names a file which is in the
// caller's folder and would not be in a task's.
func (p *plan) unshippedIn(texts []string) string {
	for _, text := range texts {
		for _, word := range strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" \t'\"`:=,;()<>|", c) }) {
			if !filepath.IsAbs(word) && isFile(word) && !isFile(filepath.Join(p.workspace.Shipped(), word)) {
				return word
			}
		}
	}
	return ""
}
