package workspace

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/fixpack/fixpack/internal/text"
)

// Spellings finds the Unicode normal form in which the disk has a name. "é" is one character
// when typed (NFC), but two in a name that macOS wrote (NFD), and on Linux those are two files
// that look the same. It caches folder listings, so make a new one for each patch.
type Spellings struct {
	root *Root
	// byFolder holds the names in each folder by their composed forms.
	byFolder map[string]map[string]string
}

// Spellings returns a [Spellings] that has looked at no folder yet.
func (r *Root) Spellings() *Spellings {
	return &Spellings{root: r, byFolder: map[string]map[string]string{}}
}

// Stored returns name as the disk spells it or, if it has no such file, as it was first asked for.
// The name is absolute or relative to the root.
func (s *Spellings) Stored(name string) string {
	if norm.NFC.String(name) == norm.NFD.String(name) {
		return name
	}
	// A path on another machine must not be looked at.
	if w := (resolver{root: s.root.dir}); w.isOnOtherVolume(filepath.FromSlash(name)) {
		return name
	}
	parts := strings.Split(filepath.ToSlash(name), "/")
	for i, part := range parts {
		dir := strings.Join(parts[:i], "/") + "/"
		if !filepath.IsAbs(name) {
			dir = filepath.Join(s.root.dir, dir)
		}
		if _, err := os.Lstat(filepath.Join(dir, part)); err == nil {
			continue
		}
		names := s.list(dir)
		composed := norm.NFC.String(part)
		if _, known := names[composed]; !known {
			names[composed] = part
		}
		parts[i] = names[composed]
	}
	return strings.Join(parts, "/")
}

func (s *Spellings) list(dir string) map[string]string {
	if s.byFolder[dir] == nil {
		s.byFolder[dir] = map[string]string{}
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed has no twin to offer
		for _, entry := range entries {
			s.byFolder[dir][norm.NFC.String(entry.Name())] = entry.Name()
		}
	}
	return s.byFolder[dir]
}

// FromGit returns the disk's name for a path that git has printed. On macOS,
// git prints each name in NFC, whichever form the disk has it in.
func (r *Root) FromGit(rel string) string {
	if norm.NFD.IsNormalString(rel) {
		return rel
	}
	if stored, err := r.ResolveEntry(rel); err == nil && text.Composed(stored) == rel {
		return stored
	}
	return rel
}
