package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// StoredForm returns name with its accents as the disk has them. "é" is one character when typed,
// but two in a name that macOS wrote, and on Linux those are two files that look the same.
// The name is absolute or relative to the root. Parts that match no file stay as they are.
func (r *Root) StoredForm(name string) string {
	if utf8.RuneCountInString(name) == len(name) {
		return name
	}
	parts := strings.Split(filepath.ToSlash(name), "/")
	for i, part := range parts {
		dir := strings.Join(parts[:i], "/") + "/"
		if !filepath.IsAbs(name) {
			dir = filepath.Join(r.dir, dir)
		}
		if _, err := os.Lstat(filepath.Join(dir, part)); err == nil {
			continue
		}
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed has no twin to offer
		for _, entry := range entries {
			if norm.NFC.String(entry.Name()) == norm.NFC.String(part) {
				parts[i] = entry.Name()
			}
		}
	}
	return strings.Join(parts, "/")
}
