package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// forceExclude is the option for paths that a program lists, as pre-commit does.
// Ruff and Black have one of the same name.
const forceExclude = "force-exclude"

func forceExcludeFlag(cmd *cobra.Command, value *bool) {
	cmd.Flags().BoolVar(value, forceExclude, false, "pass over ignored files, vendored code and test data even if they are named")
}

// protectListedFiles keeps a file such as -a.py from being read as an option after
// --force-exclude. pre-commit puts the user's options and then the files after a
// hook's command, so the hook has no place for a "--" between them.
func protectListedFiles(args []string) []string {
	option := slices.Index(args, "--"+forceExclude)
	if option < 0 {
		return args
	}
	args = slices.Clone(args)
	for i := len(args) - 1; i > option; i-- {
		if _, err := os.Lstat(args[i]); err != nil {
			break
		}
		if strings.HasPrefix(args[i], "-") {
			args[i] = "./" + args[i]
		}
	}
	return args
}

// expandWildcards replaces an argument such as *.py by the paths that it matches,
// which the shells of Windows leave to each program. No name there has a * or a ?.
func expandWildcards(typed []string) (expanded []string) {
	for _, name := range typed {
		var matches []string
		if system.IsWindows && strings.ContainsAny(name, "*?") {
			matches, _ = filepath.Glob(strings.ReplaceAll(name, "[", "[[]")) // with none, the name is reported as it is
		}
		if len(matches) == 0 {
			matches = []string{name}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

// absolute makes paths absolute that were typed in the working directory. Each must exist.
func absolute(typed []string) ([]string, error) {
	here, err := workingDirectory()
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(typed))
	for i, name := range typed {
		if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) || err != nil && strings.ContainsAny(name, "*?") {
			return nil, noSuchPath(name)
		}
		paths[i] = name
		switch {
		case filepath.IsAbs(name):
		case system.IsWindows: // \a and C:a are neither absolute nor from the working directory
			paths[i], err = filepath.Abs(name)
			if err != nil {
				return nil, err
			}
		default:
			// Not filepath.Join, which would take "link/.." for the folder that holds the link.
			paths[i] = here + string(filepath.Separator) + name
		}
	}
	return paths, nil
}

func noSuchPath(name string) error {
	dir, base := filepath.Split(strings.TrimRight(filepath.ToSlash(name), "/"))
	entries, _ := os.ReadDir(filepath.Clean(dir)) // with none, there is nothing to suggest
	var neighbours []string
	for _, entry := range entries {
		neighbours = append(neighbours, entry.Name())
	}
	if near := text.Resembling(base, neighbours); near != "" && near != base {
		return fmt.Errorf("%s: no such file or folder; did you mean %s?", name, dir+near)
	}
	return fmt.Errorf("no such file or folder: %q", name)
}

// allOutside reports whether every path is outside root, both as it is spelled and by its symlinks.
func allOutside(root *workspace.Root, paths []string) bool {
	return !slices.ContainsFunc(paths, func(name string) bool {
		_, err := root.Resolve(name)
		return err == nil || holds(root.Dir(), name)
	})
}

func holds(dir, name string) bool {
	_, ok := workspace.Within(dir, name)
	return ok
}

// commonFolder returns the innermost folder that holds all of paths, which are absolute.
func commonFolder(paths []string) string {
	dir := filepath.Clean(paths[0])
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	for _, name := range paths {
		for !holds(dir, name) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
	return dir
}

// show returns the name of the file at rel as a terminal can open it: from the working directory.
// It has slashes on Windows too, where they work as well, and in Git Bash better.
func (t *target) show(rel string) string {
	name := t.root().Abs(rel)
	if short, err := filepath.Rel(t.workDir, name); err == nil && (!t.elsewhere || len(short) < len(name)) {
		name = short
	}
	return text.ShowPath(filepath.ToSlash(name))
}
