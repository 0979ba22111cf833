package importorder

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// hideSlashes turns each slash into a NUL. In Ruff and isort a * also matches a slash, and in doublestar it does not.
var hideSlashes = strings.NewReplacer("**/", "{,*\x00}", "/", "\x00").Replace

// A filePattern is a glob, and the folder of the settings file that holds it.
type filePattern struct{ dir, glob string }

func patternsAt(dir string, globs []string) []filePattern {
	patterns := []filePattern{} // not nil, which would mean that the setting is absent
	for _, glob := range globs {
		patterns = append(patterns, filePattern{dir, glob})
	}
	return patterns
}

// matches reports whether the pattern matches the file or a folder above it, by
// its whole path or by its last name. A pattern that begins with "!" matches
// every file that the rest does not.
func (p filePattern) matches(file string) bool {
	glob, negated := strings.CutPrefix(p.glob, "!")
	byPath := hideSlashes(path.Join(p.dir, glob))
	byName := hideSlashes(path.Clean(glob))
	for name := file; name != "."; name = path.Dir(name) {
		if doublestar.MatchUnvalidated(byPath, hideSlashes(name)) || doublestar.MatchUnvalidated(byName, path.Base(name)) {
			return !negated
		}
		// A negated pattern is compared with the file alone, not with its folders.
		if negated {
			break
		}
	}
	return negated
}
