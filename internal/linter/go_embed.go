package linter

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/system"
)

var embedDirective = lazy.Regexp(`(?m)^\s*//go:embed\s+(.*)$`)

// copyEmbeddedFiles puts copies in the place of the links that //go:embed names, since Go embeds no link.
// Only the mirror's real folders have such links.
func (m *mirror) copyEmbeddedFiles() error {
	tree := os.DirFS(m.root)
	for _, dir := range slices.Sorted(maps.Keys(m.made)) {
		for _, pattern := range embedPatterns(filepath.Join(m.root, dir)) {
			matches, _ := fs.Glob(tree, path.Join(dir, pattern)) // Go reports a bad pattern
			for _, rel := range matches {
				if err := m.copyLinked(tree, rel); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// embedPatterns returns the patterns of the //go:embed lines in a folder's files.
func embedPatterns(dir string) (patterns []string) {
	entries, _ := os.ReadDir(dir) // Go reports what cannot be read
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		src, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		for _, match := range embedDirective().FindAllSubmatch(src, -1) {
			for field := range strings.FieldsSeq(string(match[1])) {
				patterns = append(patterns, strings.TrimPrefix(strings.Trim(field, "\"`"), "all:"))
			}
		}
	}
	return patterns
}

// copyLinked makes the file at rel a real one or, if it is a folder, all the files in it. tree is the mirror.
func (m *mirror) copyLinked(tree fs.FS, rel string) error {
	if mode, err := system.ModeOf(filepath.Join(m.original, rel)); err != nil || mode.Type() == fs.ModeSymlink {
		return nil // it is an old text, which is real already, or a link in the project too
	}
	entries, err := fs.ReadDir(tree, rel)
	if isFile := err != nil; isFile {
		data, err := fs.ReadFile(tree, rel)
		if err != nil {
			return err
		}
		return m.write(File{Path: rel, Text: string(data)})
	}
	for _, entry := range entries {
		if err := m.copyLinked(tree, path.Join(rel, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
