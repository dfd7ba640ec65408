package streaming

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"keyroute/internal/hadoop/jobconf"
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
func (p *plan) findPrograms() error {
	p.programs = map[*jobconf.Command]program{}
	taskDir := ""
	if len(p.job.Shipped) > 0 {
		taskDir = p.workspace.Shipped()
	}
	var unshipped []string
	for _, c := range p.job.Commands() {
		found, err := findProgram(c.Words[0], taskDir)
		if err == nil {
			err = p.checkStart(found.path(taskDir), c.Words[0], taskDir)
		}
		if script := scriptOf(c.Words); err == nil && script != "" && !isFile(filepath.Join(taskDir, script)) {
			err = notInTaskDir("script", script, taskDir)
		}
		if err == nil && found.inTaskDir {
			err = makeExecutable(found.path(taskDir))
		}
		if err != nil {
			return fmt.Errorf("-%s %q: %w", c.Role, c.Text, err)
		}
		p.programs[c] = found
		if name := p.unshippedIn(c.Words); name != "" && !slices.Contains(unshipped, name) {
			unshipped = append(unshipped, name)
		}
	}
	if len(unshipped) > 0 {
		list := strings.Join(unshipped, ",")
		p.job.Warnings = append(p.job.Warnings, fmt.Sprintf("a cluster would not find what is here but is not shipped: pass -files %s, and use base names in commands", list))
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// makeExecutable does what Hadoop does to a program in the task's folder.
func makeExecutable(path string) error {
	info, err := os.Stat(path)
	if err != nil || info.Mode()&0o100 != 0 {
		return err
	}
	return os.Chmod(path, info.Mode()|0o100)
}

func findProgram(name, taskDir string) (program, error) {
	if local := filepath.Join(taskDir, name); !filepath.IsAbs(name) && isFile(local) {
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

// pathForReplay returns PATH if a program was found through an entry that another shell may lack.
func (p *plan) pathForReplay() string {
	for c, found := range p.programs {
		if !found.inTaskDir && !filepath.IsAbs(c.Words[0]) && !slices.Contains([]string{"/bin", "/usr/bin", "/usr/local/bin"}, filepath.Dir(found.file)) {
			return os.Getenv("PATH")
		}
	}
	return ""
}
