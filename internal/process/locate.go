package process

import (
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
)

// A Locator finds programs. It prefers the project's own copy, whose version the project has chosen.
type Locator struct {
	root    string
	workDir string            // the folder in which the command runs, from the root
	found   map[string]string // by the folder from which the search began, joined with the program's name
}

// NewLocator returns a Locator for commands that run in workDir, which is a path from root.
func NewLocator(root, workDir string) *Locator {
	return &Locator{root: root, workDir: workDir, found: map[string]string{}}
}

// Find returns the absolute path of a program. A bare name is sought in the [Locator.Folders]
// of dir, and then on PATH.
func (l *Locator) Find(name, dir string) (string, error) {
	switch {
	case filepath.IsAbs(name):
		return exec.LookPath(name)
	case strings.Contains(filepath.ToSlash(name), "/"):
		return inProject(filepath.Join(l.root, l.workDir, name))
	}
	key := path.Join(dir, name)
	if program, ok := l.found[key]; ok {
		return program, nil
	}
	program, err := l.search(name, dir)
	if err == nil {
		l.found[key] = program
	}
	return program, err
}

func (l *Locator) search(name, dir string) (string, error) {
	for _, folder := range l.Folders(dir) {
		if program, err := inProject(filepath.Join(folder, name)); err == nil {
			return program, nil
		}
	}
	return exec.LookPath(name)
}

// inProject returns the program at an absolute path in the project. A team shares one policy,
// so on Windows .venv/bin/python3 finds what a virtual environment has there: .venv\Scripts\python.exe.
func inProject(name string) (string, error) {
	program, err := exec.LookPath(name) // it adds the extensions of Windows, such as ".cmd"
	if err == nil || !system.IsWindows {
		return program, err
	}
	environment := filepath.Dir(filepath.Dir(name))
	if _, statErr := os.Stat(filepath.Join(environment, "pyvenv.cfg")); statErr != nil {
		return "", err
	}
	base := filepath.Base(name)
	if base == "python3" {
		base = "python"
	}
	return exec.LookPath(filepath.Join(environment, "Scripts", base))
}

// Folders returns the absolute paths of the folders in which package managers have put the project's
// programs: those in dir, which is from the root, and then those in each folder above it up to the root.
func (l *Locator) Folders(dir string) (folders []string) {
	names := []string{".venv/bin", "venv/bin", "node_modules/.bin"}
	if system.IsWindows {
		names = []string{".venv/Scripts", "venv/Scripts", "node_modules/.bin"}
	}
	for _, name := range names {
		folder := filepath.Join(l.root, dir, name)
		if _, err := os.Stat(folder); err == nil {
			folders = append(folders, folder)
		}
	}
	if parent := path.Dir(dir); parent != dir {
		folders = append(folders, l.Folders(parent)...)
	}
	return folders
}

// InProject returns the command for a shell line or, if that is empty, for a program and its arguments.
// It runs in dir, which is a path from root, and finds the project's own programs first.
func InProject(root, dir string, words []string, shell string) (Command, error) {
	locator := NewLocator(root, dir)
	// On PATH, the project's own programs are found by a shell line too, and by make.
	folders := append(locator.Folders(dir), filepath.SplitList(os.Getenv("PATH"))...)
	command := Command{Shell: shell, Dir: filepath.Join(root, dir), Env: []string{"PATH=" + strings.Join(folders, string(filepath.ListSeparator))}}
	if shell != "" {
		return command, nil
	}
	program, err := locator.Find(words[0], dir)
	if err != nil {
		return Command{}, errors.New(text.ShowPath(words[0]) + " is not a program in the project or on PATH")
	}
	command.Program = program
	command.Args = words[1:]
	return command, nil
}
