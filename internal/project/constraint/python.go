package constraint

import (
	"path"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"github.com/fixpack/fixpack/internal/text"
)

// isRequirements reports whether file is one of pip's requirements files, such as
// requirements-dev.txt, test-requirements.in or requirements/base.txt.
func isRequirements(file string) bool {
	file = text.Folded(file)
	ext := path.Ext(file)
	if ext != ".txt" && ext != ".in" {
		return false
	}
	stem := strings.TrimSuffix(path.Base(file), ext)
	folder := path.Base(path.Dir(file))
	return strings.HasPrefix(stem, "requirements") || strings.HasSuffix(stem, "requirements") || folder == "requirements"
}

func readRequirements(src string) ([]dependency, error) {
	var deps []dependency
	var joined strings.Builder
	// The added empty line ends a last line that has a backslash.
	for line := range text.EachLine(src + "\n\n") {
		line, continued := strings.CutSuffix(text.TrimEOL(line), `\`)
		// As in pip, a backslash does not continue a line that is all comment.
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			line = ""
			continued = false
		}
		joined.WriteString(line)
		if continued {
			continue
		}
		if d, ok := parseRequirementsLine(joined.String()); ok {
			deps = append(deps, d)
		}
		joined.Reset()
	}
	return deps, nil
}

// parseRequirementsLine returns the dependency on one line of a requirements file, if there is one.
func parseRequirementsLine(line string) (dependency, bool) {
	line, _, _ = strings.Cut(strings.ReplaceAll(line, "\t", " "), " #")
	line = strings.TrimSpace(line)
	if target, ok := cutOption(line, "-e", "--editable"); ok {
		return parseRequirement(target), true
	}
	// An included requirements file is checked when it is changed itself. A file with
	// any other name, or at a URL, never is, so including it counts as a dependency.
	if file, ok := cutOption(line, "-r", "--requirement"); ok {
		return dependency{name: "-r " + file}, !isRequirements(file) || strings.Contains(file, "://")
	}
	return parseRequirement(line), line != "" && line[0] != '-'
}

// cutOption returns the value of the option that line begins with, in its short or its long form.
func cutOption(line, short, long string) (value string, ok bool) {
	value, ok = strings.CutPrefix(line, long)
	if !ok {
		value, ok = strings.CutPrefix(line, short)
	}
	return strings.TrimLeft(value, " ="), ok
}

// parseRequirement reads a PEP 508 specifier, or the bare URL or path that pip also takes.
func parseRequirement(spec string) dependency {
	spec = strings.TrimSpace(spec)
	rest := strings.TrimLeftFunc(spec, func(c rune) bool {
		return unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("-_.", c)
	})
	name := pythonName(spec[:len(spec)-len(rest)])
	// In "git+https://…" and "libs/a", what looks like a name is the start of a URL or path.
	isLocation := rest != "" && strings.ContainsRune(`+:/\`, rune(rest[0]))
	if name == "" || isLocation {
		return dependency{name: urlOrPath(spec)}
	}
	rest, _, _ = strings.Cut(rest, ";")
	_, url, _ := strings.Cut(rest, "@")
	return dependency{name, urlOrPath(url)}
}

// urlOrPath returns the URL or path that s begins with, without any "@revision" or "#fragment".
func urlOrPath(s string) string {
	s, _, _ = strings.Cut(strings.TrimSpace(s), " ")
	s, _, _ = strings.Cut(s, "#")
	if at := strings.LastIndex(s, "@"); at > strings.LastIndex(s, "/") {
		return s[:at]
	}
	return s
}

// pythonName normalises a package's name as PEP 503 does.
func pythonName(name string) string {
	parts := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return strings.ContainsRune("-_.", c) })
	return strings.Join(parts, "-")
}

func readPyproject(src string) ([]dependency, error) {
	var doc map[string]any
	if err := toml.Unmarshal([]byte(src), &doc); err != nil {
		return nil, err
	}
	var deps []dependency
	for _, key := range []string{
		"project.dependencies", "project.optional-dependencies.*", "dependency-groups.*", "build-system.requires",
		"tool.uv.dev-dependencies", "tool.pdm.dev-dependencies.*", "tool.rye.dev-dependencies",
		"tool.hatch.envs.*.dependencies", "tool.hatch.envs.*.extra-dependencies",
		"tool.poetry.dependencies", "tool.poetry.dev-dependencies", "tool.poetry.group.*.dependencies", "tool.uv.sources",
	} {
		for _, list := range lookUp(doc, key) {
			deps = append(deps, pyprojectList(list)...)
		}
	}
	return deps, nil
}

// pyprojectList reads one list of dependencies in a pyproject.toml. It is an array
// of PEP 508 specifiers or, for Poetry and uv's sources, a table keyed by name.
func pyprojectList(list any) []dependency {
	var deps []dependency
	items, _ := list.([]any)
	for _, item := range items {
		if spec, ok := item.(string); ok {
			deps = append(deps, parseRequirement(strings.TrimPrefix(spec, "-e ")))
		}
	}
	for name, spec := range asTable(list) {
		if name != "python" {
			deps = append(deps, dependency{pythonName(name), tableSource(spec)})
		}
	}
	return deps
}
