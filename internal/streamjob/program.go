package streamjob

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"keyroute/internal/lines"
	"keyroute/internal/streaming"
)

// program is where a command's first word leads.
type program struct {
	file      string
	inTaskDir bool // file is relative to the task's folder
}

func (p program) path(taskDir string) string {
	if !p.inTaskDir {
		return p.file
	}
	path, _ := filepath.Abs(filepath.Join(taskDir, p.file))
	return path
}

// findPrograms resolves each command, and explains those that could not start.
// On a cluster all of these end as "subprocess failed with code N".
func (r *Runner) findPrograms() error {
	r.programs = map[*streaming.Command]program{}
	taskDir := ""
	if len(r.Shipped) > 0 {
		taskDir = r.space.Shipped()
	}
	var unshipped []string
	for _, c := range r.Commands() {
		p, err := findProgram(c.Words[0], taskDir)
		if err == nil {
			err = r.checkStart(p.path(taskDir), c.Words[0], taskDir)
		}
		if script := scriptOf(c.Words); err == nil && script != "" && !isFile(filepath.Join(taskDir, script)) {
			err = notInTaskDir("script", script, taskDir)
		}
		if err != nil {
			return fmt.Errorf("-%s %q: %w", c.Role, c.Text, err)
		}
		r.programs[c] = p
		if name := r.unshippedIn(c.Words); name != "" && !slices.Contains(unshipped, name) {
			unshipped = append(unshipped, name)
		}
	}
	if len(unshipped) > 0 {
		list := strings.Join(unshipped, ",")
		r.Warnings = append(r.Warnings, fmt.Sprintf("a cluster would not find what is here but is not shipped: pass -files %s, and use base names in commands", list))
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func findProgram(name, taskDir string) (program, error) {
	if local := filepath.Join(taskDir, name); !filepath.IsAbs(name) && isFile(local) {
		if info, err := os.Stat(local); err == nil && info.Mode()&0o100 == 0 {
			if err := os.Chmod(local, info.Mode()|0o100); err != nil {
				return program{}, err
			}
		}
		return program{name, true}, nil
	}
	if !filepath.IsAbs(name) && strings.Contains(name, "/") {
		return program{}, notInTaskDir("program", name, taskDir)
	}
	path, err := exec.LookPath(name)
	switch parts := strings.Split(name, "."); {
	case path != "": // also if it came from a relative entry of PATH
		path, err = filepath.Abs(path)
		return program{file: path}, err
	case filepath.IsAbs(name):
		return program{}, err
	case isFile(name):
		return program{}, notInTaskDir("program", name, taskDir)
	case len(parts) > 2 && strings.IndexAny(parts[len(parts)-1], "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 0:
		return program{}, fmt.Errorf("the class %s needs a JVM: give a command, or run the job on Hadoop", name)
	}
	return program{}, fmt.Errorf("the program %s is not in the task's folder or on PATH: install it, or ship it with -files", name)
}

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
func (r *Runner) checkStart(path, name, taskDir string) error {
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
	if found && filepath.Base(needed) == "env" && len(interpreter) == 2 && !r.setsPath() {
		needed = interpreter[1]
		path, _ := exec.LookPath(needed)
		found = path != "" || isFile(filepath.Join(taskDir, needed))
	}
	if !found {
		return fmt.Errorf("the interpreter %s, from the #! line of %s, is not installed: install it, or correct that line", needed, name)
	}
	return nil
}

func (r *Runner) setsPath() bool {
	return slices.ContainsFunc(slices.Concat(r.CommandEnv, r.MapEnv, r.ReduceEnv), func(v string) bool { return strings.HasPrefix(v, "PATH=") })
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
func (r *Runner) unshippedIn(texts []string) string {
	for _, text := range texts {
		for _, word := range strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" \t'\"`:=,;()<>|", c) }) {
			if !filepath.IsAbs(word) && isFile(word) && !isFile(filepath.Join(r.space.Shipped(), word)) {
				return word
			}
		}
	}
	return ""
}

// unusualPath returns PATH if a program was found through an entry that another shell may lack.
func (r *Runner) unusualPath() string {
	for c, p := range r.programs {
		if !p.inTaskDir && !filepath.IsAbs(c.Words[0]) && !slices.Contains([]string{"/bin", "/usr/bin", "/usr/local/bin"}, filepath.Dir(p.file)) {
			return os.Getenv("PATH")
		}
	}
	return ""
}
