package rewrite

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/disk/replace"
	"keyroute/internal/hadoop/codec"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/process"
	"keyroute/internal/routing/rules"
)

// wrapperName is the shipped binary's name in a task's folder.
const wrapperName = "keyroute-partitioner"

// ship sends the binary and the rules to the tasks, and notes their names there.
func (j *job) ship() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	binary := cmp.Or(j.Binary, self)
	underLocalrun := isLocalrun(j.line.Launcher[0])
	if err := checkBinary(binary, underLocalrun || j.runsLocally()); err != nil {
		return err
	}
	// While a job ships nothing, localrun lets its tasks see the current folder. They may depend on that.
	inPlace := underLocalrun && len(j.line.Options.Shipments()) == 0
	if j.program, err = j.shipFile(binary, wrapperName, inPlace); err != nil {
		return err
	}
	j.rules = j.Rules
	if j.Rules == "" || rules.IsBuiltIn(j.Rules) {
		return nil
	}
	if info, err := os.Stat(j.Rules); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("rules %s cannot be shipped, since they are not in a file: save them in one", j.Rules)
	}
	// Hadoop's local runner links shipped files into the current folder, and keeps
	// a link that another job left there. A name for the contents makes that harmless.
	name, err := contentName(j.Rules, "keyroute-rules")
	if err == nil {
		j.rules, err = j.shipFile(j.Rules, name, inPlace)
	}
	return err
}

func (j *job) runsLocally() bool {
	return j.properties.Word(property.Framework) == "local" || slices.Contains(j.line.Options["jt"], "local")
}

// shipFile adds a file to -files under name, and returns the word by which a task finds it.
func (j *job) shipFile(path, name string, inPlace bool) (string, error) {
	path, err := fspath.Absolute(path)
	if err != nil {
		return "", err
	}
	// Hadoop uploads all files to one folder, each under its base name, and YARN gives an upload only one name.
	clashes := slices.ContainsFunc(j.line.Options.Shipments(), func(other jobconf.Shipment) bool {
		return filepath.Base(other.Location) == filepath.Base(path)
	})
	if clashes || !isPlain(path) {
		if path, err = plainCopy(path); err != nil {
			return "", fmt.Errorf("cannot make a copy of a file that -files cannot take as it is: %w", err)
		}
	}
	if inPlace {
		return path, nil
	}
	j.line.Ship("file://" + path + "#" + name)
	return name, nil
}

// isPlain reports whether path survives Hadoop's lists, URIs and globs, and its splitting of commands.
func isPlain(path string) bool { return regexp.MustCompile(`^[A-Za-z0-9/._-]+$`).MatchString(path) }

// contentName returns a file name that differs if the contents do. It keeps a suffix that picks a codec.
func contentName(path, stem string) (string, error) {
	contents, err := os.ReadFile(path)
	sum := sha256.Sum256(contents)
	name := fmt.Sprintf("%s-%x", stem, sum[:6])
	if codec.Compressed(path) {
		name += filepath.Ext(path)
	}
	return name, err
}

// copyFolder returns a folder with a plain path: one in the user's cache, or else a new temporary one.
func copyFolder() (string, error) {
	cache, err := os.UserCacheDir()
	folder := fspath.Join(cache, "keyroute/shipped")
	if err == nil && isPlain(folder) && os.MkdirAll(folder, 0o700) == nil {
		return folder, nil
	}
	return os.MkdirTemp("/tmp", "keyroute-shipped-")
}

// plainCopy copies a file to a plain path of its own. The copy stays, since a printed command may run later.
func plainCopy(path string) (string, error) {
	name, err := contentName(path, "partitioner-file")
	if err != nil {
		return "", err
	}
	folder, err := copyFolder()
	if err != nil {
		return "", err
	}
	target := fspath.Join(folder, name)
	if _, err := os.Stat(target); err == nil {
		return target, nil
	}
	ctx := process.Interruptible()
	defer process.StopCatching()
	return target, replace.File(ctx, target, replace.Executable, replace.CopyOf(path))
}
