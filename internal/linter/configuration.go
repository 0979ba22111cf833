package linter

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/text"
)

// isConfiguration reports whether a linter takes its rules from a file with the name of rel.
// A go.mod matters to Go's linters too, but it belongs with the code.
func isConfiguration(l *policy.Linter, rel string) bool {
	name := path.Base(rel)
	return name != "go.mod" && slices.Contains(adapterFor(l).configFiles, name)
}

// ChangesConfiguration reports whether a new text of the file at rel configures a linter differently.
// In a pyproject.toml only the linter's own table counts.
func ChangesConfiguration(l *policy.Linter, rel, before, after string) bool {
	if !isConfiguration(l, rel) {
		return false
	}
	if path.Base(rel) != policy.Pyproject {
		return true
	}
	tableIn := func(src string) any {
		var document struct{ Tool map[string]any }
		_ = toml.Unmarshal([]byte(strings.TrimPrefix(src, text.BOM)), &document) // a broken file has no table
		return document.Tool[l.Name]
	}
	return !reflect.DeepEqual(tableIn(before), tableIn(after))
}
