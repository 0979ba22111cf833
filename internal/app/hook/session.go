package hook

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fixpack/fixpack/internal/plainjson"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/system"
)

const (
	// sessionPrefix begins the names of the sessions' files in the cache's folder.
	sessionPrefix = "stops-"
	// sessionLifetime is how long the file of a session that was interrupted is kept.
	sessionLifetime = 7 * 24 * time.Hour
)

// A streak is the stops of one session that have been blocked in a row.
type streak struct {
	// Blocks counts them.
	Blocks int `json:"blocks"`
	// Digest stands for the violations at the last one.
	Digest string `json:"digest"`
	// Settings are what settingsHashes returned at the first one.
	Settings map[string]string `json:"settings"`
}

// A session is the file that holds the streak of one conversation.
type session struct {
	project *project.Project
	name    string
}

// sessionOf hashes the ID, which may hold anything, to make the file's name.
func sessionOf(p *project.Project, id string) session {
	return session{project: p, name: sessionPrefix + state.Hash(id)[:32]}
}

// path returns the file's absolute path. A folder that is no repository has no violations, and is given no cache.
func (s session) path() (string, error) {
	if !s.project.Root().IsRepository() {
		return "", errors.New("no repository")
	}
	dir, err := s.project.Store().CacheDir()
	return filepath.Join(dir, s.name), err
}

// load returns the session's streak. It is the zero value if none can be read.
func (s session) load() streak {
	name, err := s.path()
	if err != nil {
		return streak{}
	}
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return streak{}
	}
	var last streak
	if data, err := os.ReadFile(name); err != nil || json.Unmarshal(data, &last) != nil || last.Blocks < 0 {
		return streak{}
	}
	return last
}

// save replaces the file by renaming, since what is there may be a symlink.
func (s session) save(next streak) error {
	name, err := s.path()
	if err != nil {
		return err
	}
	removeStale(filepath.Dir(name))
	temp, err := os.CreateTemp(filepath.Dir(name), s.name+".*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if err := errors.Join(plainjson.Write(temp, next, ""), temp.Close()); err != nil {
		return err
	}
	return system.Rename(temp.Name(), name)
}

// forget ends the streak.
func (s session) forget() {
	if name, err := s.path(); err == nil {
		os.Remove(name)
	}
}

// removeStale removes the files of sessions that were interrupted long ago.
func removeStale(dir string) {
	files, _ := os.ReadDir(dir) // a folder that cannot be listed cannot be tidied either
	for _, file := range files {
		info, err := file.Info()
		if err == nil && strings.HasPrefix(file.Name(), sessionPrefix) && time.Since(info.ModTime()) > sessionLifetime {
			os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
