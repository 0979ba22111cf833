package git

import (
	"context"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// IgnoreSettings are the parts of git's configuration that decide what it ignores.
type IgnoreSettings struct {
	// ExcludesFile is the absolute path of the user's own ignore file, or "". It need not exist.
	ExcludesFile string
	// IgnoreCase is core.ignoreCase: patterns ignore the case of the letters A to Z.
	IgnoreCase bool
	// ComposesNames is core.precomposeUnicode: git turns each name that it reads from the disk into NFC.
	ComposesNames bool
}

// ReadIgnoreSettings returns the settings of the repository whose top folder is dir.
func ReadIgnoreSettings(ctx context.Context, dir string) (IgnoreSettings, error) {
	r := &Repository{dir: dir}
	var file, ignoreCase, composes string
	// Every scan waits for these, so they run side by side.
	var group errgroup.Group
	group.Go(func() (err error) {
		file, err = r.runLine(ctx, "config", "--type=path", "--default="+userFile("ignore"), "--get", "core.excludesFile")
		return err
	})
	group.Go(func() (err error) {
		ignoreCase, err = r.runLine(ctx, "config", "--type=bool", "--default=false", "--get", "core.ignoreCase")
		return err
	})
	if runtime.GOOS == "darwin" { // elsewhere git does not heed it
		group.Go(func() (err error) {
			composes, err = r.runLine(ctx, "config", "--type=bool", "--default=false", "--get", "core.precomposeUnicode")
			return err
		})
	}
	err := group.Wait()
	return IgnoreSettings{ExcludesFile: r.abs(file), IgnoreCase: ignoreCase == "true", ComposesNames: composes == "true"}, err
}

// Tracked returns the paths in the index of the repository whose top folder is dir.
func Tracked(ctx context.Context, dir string) ([]string, error) {
	return (&Repository{dir: dir}).runList(ctx, "ls-files", "-z")
}

// UserConfigFiles returns the usual places of the user's own git configuration.
func UserConfigFiles() []string {
	home, _ := homeDir() // with no home, there is no such file either
	return []string{os.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig"), userFile("config")}
}

// userFile returns the path of name in the user's git folder, usually
// ~/.config/git. It returns "" if the user has no home folder.
func userFile(name string) string {
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "git", name)
	}
	home, err := homeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".config", "git", name)
}

// homeDir returns the home folder as git sees it. On Windows too, that is HOME if it is set.
func homeDir() (string, error) {
	if home := os.Getenv("HOME"); filepath.IsAbs(home) {
		return home, nil
	}
	return os.UserHomeDir()
}
