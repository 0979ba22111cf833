// Package trust records which of a project's commands the user has agreed to run.
//
// A policy comes with a clone, so it cannot vouch for itself. The record is therefore
// kept outside the project, in the user's configuration folder, with a file for each root.
package trust

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/fixpack/fixpack/internal/plainjson"
)

// A Command is all that a policy says about a program that it wants run. If any of
// it changes, the user has to agree again.
type Command struct {
	// Kind is "linter", "formatter", "check" or "rerank".
	Kind string `json:"kind"`
	// Name is a linter's name, which picks the program if Program is empty.
	Name string `json:"name,omitempty"`
	// Dir is the folder in which it runs, from the root.
	Dir string `json:"dir"`
	// Program is the policy's command: the program and its arguments.
	Program []string `json:"command,omitempty"`
	// Args are the policy's further arguments for a known linter.
	Args []string `json:"args,omitempty"`
	// Shell is the line that a check or a reranker gives to the shell, if it has no Program.
	Shell string `json:"shell,omitempty"`
}

// Equal reports whether two commands are the same in every part.
func (c Command) Equal(other Command) bool {
	sameWords := slices.Equal(c.Program, other.Program) && slices.Equal(c.Args, other.Args) && c.Shell == other.Shell
	return sameWords && c.Kind == other.Kind && c.Name == other.Name && c.Dir == other.Dir
}

// formatVersion is that of the files that this package writes.
const formatVersion = 1

// A record is the content of one root's file.
type record struct {
	Version int `json:"version"`
	// Root is only for a person who reads the file. The file's name says which root it is for.
	Root     string    `json:"root"`
	Commands []Command `json:"commands"`
}

// Dir returns the folder that holds the records.
func Dir() (string, error) {
	config, err := os.UserConfigDir()
	// Go heeds this variable only on Linux.
	if chosen := os.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(chosen) {
		config, err = chosen, nil
	}
	if err != nil {
		return "", fmt.Errorf("there is no folder in which to record trust (%w); set HOME, or give --trust for one run", err)
	}
	return filepath.Join(config, "fixpack", "trust"), nil
}

// File returns the path of the record for a root, which is absolute and has no symlinks.
func File(root string) (string, error) {
	dir, err := Dir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(root))
	return filepath.Join(dir, hex.EncodeToString(sum[:16])+".json"), nil
}

// Read returns the commands that are trusted in a root. A record that cannot be read trusts none.
func Read(root string) []Command {
	name, err := File(root)
	if err != nil {
		return nil
	}
	data, err := os.ReadFile(name)
	var r record
	if err != nil || json.Unmarshal(data, &r) != nil || r.Version != formatVersion {
		return nil
	}
	return r.Commands
}

// Grant adds commands to those that are trusted in a root. The earlier ones stay,
// so that switching between two branches does not ask each time.
func Grant(root string, commands []Command) error {
	name, err := File(root)
	if err != nil {
		return err
	}
	r := record{Version: formatVersion, Root: root, Commands: Read(root)}
	for _, c := range commands {
		if !slices.ContainsFunc(r.Commands, c.Equal) {
			r.Commands = append(r.Commands, c)
		}
	}
	err = os.MkdirAll(filepath.Dir(name), 0o700)
	if err == nil {
		err = os.WriteFile(name, plainjson.MustMarshal(r, "  "), 0o600)
	}
	if err != nil {
		return fmt.Errorf("trust could not be recorded (%w); give --trust for one run", err)
	}
	return nil
}

// Revoke forgets all that is trusted in a root, and reports whether there was anything.
func Revoke(root string) (bool, error) {
	name, err := File(root)
	if err != nil {
		return false, err
	}
	err = os.Remove(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
