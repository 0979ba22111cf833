package loop

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
)

// The names of the folders of copies in the cache's folder begin with these.
const (
	uncommittedPrefix = "uncommitted-"
	rolledBackPrefix  = "rolled-back-"
)

// savedSuffix ends the name of each copy, so that no linter or test runner takes it for source.
const savedSuffix = ".saved"

// saveCopies stores some files in a new folder, and returns that. With no file it makes none, and returns "".
// moved holds the paths of further files, which are moved there since they are too large to hold.
func (l *loop) saveCopies(prefix string, files map[string]*state.Content, moved []string) (dir string, err error) {
	if len(files)+len(moved) == 0 {
		return "", nil
	}
	cache, err := l.store().CacheDir()
	if err != nil {
		return "", err
	}
	// The name is unique, so that no later run overwrites it. Only the owner may look inside.
	dir, err = os.MkdirTemp(cache, prefix)
	if err != nil {
		return "", err
	}
	placeOf := func(rel string) string {
		name := filepath.Join(dir, rel+savedSuffix)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o700))
		return name
	}
	for rel, content := range files {
		name := placeOf(rel)
		err = errors.Join(err, os.WriteFile(name, []byte(content.Text), 0o600))
	}
	for _, rel := range moved {
		name := placeOf(rel)
		err = errors.Join(err, system.Rename(l.app.Root().Abs(rel), name))
	}
	return dir, err
}

// warnOfLeftCopies tells of the uncommitted work that a loop had saved when it was killed.
func (l *loop) warnOfLeftCopies() {
	cache, err := l.store().CacheDir()
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(cache) // a folder that cannot be listed shows none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), uncommittedPrefix) {
			l.opts.Warn("an earlier run did not finish its round; your uncommitted work from before that round is in " +
				l.show(filepath.Join(cache, entry.Name())) + ", which you can delete once you have looked")
		}
	}
}

// show returns an absolute path from the working directory.
func (l *loop) show(name string) string {
	if rel, err := filepath.Rel(l.opts.Agent.Dir, name); err == nil {
		name = rel
	}
	return text.ShowPath(filepath.ToSlash(name))
}
