package linter

import (
	"os"
	"path/filepath"
)

// nearestFile returns the path of the first file with one of names in dir or the folders above it, or "".
func nearestFile(dir string, names ...string) string {
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return filepath.Join(dir, name)
		}
	}
	if parent := filepath.Dir(dir); parent != dir {
		return nearestFile(parent, names...)
	}
	return ""
}
