package standin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/disk/replace"
	"keyroute/internal/standin/hdfs"
)

// Places that only an installed home has.
const (
	// ownProgram is a copy, so that the home outlasts a virtualenv or a build cache.
	ownProgram = "libexec/localrun"
	// ownFolder is stored as it stands here, so that a copy of the home has its own HDFS.
	ownFolder = "hdfs"
	// manifestFile lists the fingerprints of what has been written. Any other file is the user's.
	manifestFile = "libexec/localrun-files.json"
)

// Install lays out a lasting home in dir, or brings one up to date. Its HDFS is folder.
// Without a folder, a home keeps the HDFS that it has, and a new one gets one inside.
func Install(ctx context.Context, dir, folder string) (settings Settings, err error) {
	if dir, err = fspath.Absolute(dir); err != nil {
		return settings, err
	}
	if strings.Contains(dir, ":") {
		return settings, fmt.Errorf("%s has a colon, which PATH cannot hold: choose another folder", dir)
	}
	h := home(dir)
	earlier, _ := h.readSettings() // there may be none
	settings = Settings{Folder: cmp.Or(earlier.Folder, ownFolder), IsInstalled: true}
	if folder != "" {
		if settings.Folder, err = fspath.Absolute(folder); err != nil {
			return settings, err
		}
	}
	l, err := h.installedLayout(settings)
	if err != nil {
		return settings, err
	}
	written := map[string][]string{}
	manifest, _ := os.ReadFile(h.join(manifestFile))
	if len(manifest) > 0 && json.Unmarshal(manifest, &written) != nil {
		return settings, inTheWay(h.join(manifestFile))
	}
	if err := h.spareUsersFiles(l, written); err != nil {
		return settings, err
	}
	settings.Folder = h.resolve(settings.Folder)
	for _, path := range []string{dir, settings.Folder} {
		if err := CheckChange(path); err != nil {
			return settings, fmt.Errorf("%s: %w", path, err)
		}
	}
	if err := h.update(ctx, l, written); err != nil {
		return settings, err
	}
	if err := settings.makeFolder(); err != nil {
		return settings, err
	}
	if namespace, err := hdfs.Open(settings.Folder, ""); err == nil { // one that only others can open is theirs to share
		namespace.Share()
	}
	return settings, nil
}

func (h home) installedLayout(settings Settings) (layout, error) {
	encoded, err := settings.encode()
	self, selfErr := os.Executable()
	if err = cmp.Or(err, selfErr); err != nil {
		return layout{}, err
	}
	target := "../" + ownProgram
	for _, folder := range []string{"bin", "sbin"} {
		if _, err := os.Readlink(h.join(folder)); err == nil { // .. would lead elsewhere
			target = h.join(ownProgram)
		}
	}
	l := h.layoutFor(target, encoded)
	code, err := os.ReadFile(self)
	l.files[ownProgram] = string(code)
	return l, err
}

func inTheWay(path string) error {
	return fmt.Errorf("%s is in the way, and localrun install replaces no file that it did not write: choose another folder, or move that away", path)
}

// fingerprints returns one for each entry of the layout.
func (l layout) fingerprints() map[string]string {
	all := map[string]string{}
	for name, text := range l.files {
		all[name] = fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
	}
	for name, target := range l.links {
		all[name] = "link to " + target
	}
	return all
}

// fingerprintOf returns that of what is on disk, or "" if nothing is.
func (h home) fingerprintOf(name string) (string, error) {
	if target, err := os.Readlink(h.join(name)); err == nil {
		return layout{links: map[string]string{name: target}}.fingerprints()[name], nil
	}
	text, err := os.ReadFile(h.join(name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return layout{files: map[string]string{name: string(text)}}.fingerprints()[name], err
}

// spareUsersFiles takes out of the layout the site files that are the user's own. It fails if any other file is.
func (h home) spareUsersFiles(l layout, written map[string][]string) error {
	wanted := l.fingerprints()
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		switch there, err := h.fingerprintOf(name); {
		case err != nil:
			return err
		case there == "" || there == wanted[name] || slices.Contains(written[name], there):
		case strings.HasPrefix(name, confDir):
			delete(l.files, name)
		default:
			return inTheWay(h.join(name))
		}
	}
	return nil
}

// update replaces each entry whole, so that a running script meets the old one or the new.
func (h home) update(ctx context.Context, l layout, written map[string][]string) error {
	for name, fingerprint := range l.fingerprints() {
		if !slices.Contains(written[name], fingerprint) {
			written[name] = append(written[name], fingerprint)
		}
	}
	manifest, err := json.Marshal(written)
	if err != nil {
		return err
	}
	return replace.Files(ctx, func(batch *replace.Batch) error {
		// The manifest goes first and keeps the old fingerprints, so an install that is killed can be run again.
		if err := batch.Write(h.join(manifestFile), replace.Plain, replace.Bytes(manifest)); err != nil {
			return err
		}
		return h.write(batch, l)
	})
}
