package constraint

import (
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// A dependency is a package and, unless it comes from the usual registry, its
// source. Another version is the same dependency; the same name from another
// source is a new one.
type dependency struct{ name, source string }

func (d dependency) String() string {
	if d.source == "" {
		return d.name
	}
	return d.name + " (from " + d.source + ")"
}

// A manifestReader returns the dependencies in the text of a manifest, such as a package.json.
type manifestReader func(src string) ([]dependency, error)

// readerFor returns the reader for a manifest, chosen by its name, or nil if file is no manifest.
func readerFor(file string) manifestReader {
	switch text.Folded(path.Base(file)) {
	case "package.json":
		return readPackageJSON
	case "go.mod":
		return readGoMod
	case "pyproject.toml":
		return readPyproject
	case "cargo.toml":
		return readCargo
	}
	if isRequirements(file) {
		return readRequirements
	}
	return nil
}

// newDependencies returns what after lists and before does not, sorted.
// It fails if after does not parse.
func newDependencies(read manifestReader, before, after string) ([]string, error) {
	now, err := read(strings.TrimPrefix(after, text.BOM))
	if err != nil {
		return nil, err
	}
	old, err := read(strings.TrimPrefix(before, text.BOM))
	if err != nil {
		// The change repairs a broken manifest. A dependency that the broken text mentions is not new.
		old = mentionedIn(before, now)
	}
	known := make(map[dependency]bool, len(old))
	for _, d := range old {
		known[d] = true
	}
	var added []string
	for _, d := range now {
		if !known[d] {
			added = append(added, d.String())
		}
	}
	slices.Sort(added)
	return slices.Compact(added), nil
}

// mentionedIn returns those of deps whose name and source are in src, a manifest that does not parse.
func mentionedIn(src string, deps []dependency) []dependency {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(src, func(c rune) bool { return strings.ContainsRune(" \t\r\n\"',:;=<>~![](){}", c) }) {
		words[word] = true
		words[pythonName(word)] = true
	}
	return slices.DeleteFunc(slices.Clone(deps), func(d dependency) bool {
		return !words[d.name] || !strings.Contains(src, d.source)
	})
}

// tableSource returns the source that a table such as {git = "…"} names.
func tableSource(spec any) string {
	for _, key := range []string{"git", "url", "path", "registry"} {
		if source, ok := asTable(spec)[key].(string); ok {
			return source
		}
	}
	return ""
}

// lookUp returns the values at a dotted key, in which * stands for any name.
func lookUp(value any, key string) []any {
	if value == nil {
		return nil
	} else if key == "" {
		return []any{value}
	}
	first, rest, _ := strings.Cut(key, ".")
	if first != "*" {
		return lookUp(asTable(value)[first], rest)
	}
	var found []any
	for _, child := range asTable(value) {
		found = append(found, lookUp(child, rest)...)
	}
	return found
}

// asTable returns value as a TOML table or JSON object, or an empty one if it is something else.
func asTable(value any) map[string]any {
	t, _ := value.(map[string]any)
	return t
}
