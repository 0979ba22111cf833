package linter

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/project/policy"
)

// An EarlierTree says how the project once differed from what is on disk.
type EarlierTree struct {
	// Texts holds, by path, the files that were different, or that are gone.
	Texts map[string]string
	// Created holds the paths of the files that were not there yet.
	Created []string
	// Dir is a folder in which the tree may be laid out, or "" for a temporary one. Go keeps
	// what it has compiled by path, so a folder that is the same each time saves most of the work.
	Dir string
}

// RunOnEarlier is like [Run] for texts that files once had. The linter runs with today's configuration.
// tree is needed only for a linter that [ChecksPackages], which has to see the other files as they were too.
func RunOnEarlier(ctx context.Context, root string, l *policy.Linter, files []File, tree EarlierTree) (Result, error) {
	if ReadsUnsaved(l) && !ChecksPackages(l) {
		return Run(ctx, root, l, files)
	}
	if tree.Dir != "" {
		lock := flock.New(tree.Dir + ".lock")
		if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
			return Result{}, err
		}
		defer lock.Close()
	}
	m, err := openMirror(root, tree.Dir, adapterFor(l).configFiles)
	if err != nil {
		return Result{}, temporaryFilesFailed(l, err)
	}
	defer m.remove()
	if err := m.layOut(l, files, tree); err != nil {
		return Result{}, temporaryFilesFailed(l, err)
	}
	files = slices.Clone(files)
	for i := range files {
		files[i].Saved = true
	}
	result, err := Run(ctx, m.root, l, files)
	for _, findings := range result.Findings {
		for i := range findings {
			findings[i].Message = strings.ReplaceAll(findings[i].Message, m.root, root)
		}
	}
	return result, err
}

// layOut makes the mirror show the earlier tree to a linter.
func (m *mirror) layOut(l *policy.Linter, files []File, tree EarlierTree) error {
	isConfig := func(rel string) bool { return isConfiguration(l, rel) }
	for _, rel := range slices.DeleteFunc(slices.Clone(tree.Created), isConfig) {
		if err := m.hide(rel); err != nil {
			return err
		}
	}
	for rel, src := range tree.Texts {
		if !isConfig(rel) {
			files = append(slices.Clip(files), File{Path: rel, Text: src})
		}
	}
	for _, file := range files {
		if err := m.write(file); err != nil {
			return err
		}
	}
	if _, err := m.folder(l.Dir); err != nil || !ChecksPackages(l) {
		return err
	}
	if err := m.linkNeighbouringModules(); err != nil {
		return err
	}
	return m.copyEmbeddedFiles()
}

// Inputs returns the absolute paths of the files, besides the sources, that a linter's
// findings in the folder dir follow from: its program and its configuration. They need not exist.
func Inputs(root string, l *policy.Linter, dir string) (paths []string) {
	a := adapterFor(l)
	if program, err := process.NewLocator(root, l.Dir).Find(a.command(l)[0], dir); err == nil {
		paths = append(paths, program)
	}
	for {
		for _, name := range a.configFiles {
			paths = append(paths, filepath.Join(root, dir, name))
		}
		if dir == path.Dir(dir) {
			return paths
		}
		dir = path.Dir(dir)
	}
}

// linkNeighbouringModules links the folders beside the project, if its go.mod or a go.work among them may name some.
func (m *mirror) linkNeighbouringModules() error {
	parent := filepath.Dir(m.original)
	goMod, _ := os.ReadFile(filepath.Join(m.root, "go.mod")) // a project may have none at its root
	if _, err := os.Stat(filepath.Join(parent, "go.work")); err != nil && !strings.Contains(string(goMod), "../") {
		return nil
	}
	return linkEntries(parent, m.temp)
}
